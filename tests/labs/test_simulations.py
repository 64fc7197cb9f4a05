"""The two labs that draw random numbers."""

import numpy as np
import pytest
import statsmodels.api as sm

from tests.plots.samples import SIX, cloud
from tutor.labs.lab import Pointer
from tutor.labs.registry import make_lab
from tutor.labs.sampling import Population
from tutor.plots import inks


def sampler(**options):
    return make_lab("repeated-samples", None, {key: str(value) for key, value in options.items()}, 5)


def layer_of(plot, ink):
    return next(layer for layer in plot.layers if layer.ink is ink)


def test_each_samples_slope_and_interval_agree_with_statsmodels():
    population = Population(4, -0.5, 2, 7, 3)
    samples = population.draw(5, np.random.default_rng(0))
    for y, b, margin, _ in zip(samples, *population.estimate(samples, 0.1), strict=True):
        assert [b - margin, b + margin] == pytest.approx(
            sm.OLS(y, sm.add_constant(population.x)).fit().conf_int(0.1)[1]
        )


@pytest.mark.parametrize("options", [{}, {"n": 4, "sigma": 9, "spread": 1, "level": 80, "slope": -3}])
def test_many_samples_bear_out_the_theory(options):
    lab = sampler(**options)
    lab.command("draw 10000")
    (b, margin, rival), truth = lab.estimates, lab.population
    for values, sd in ((b, truth.sd_b), (rival, truth.sd_rival)):
        assert values.mean() == pytest.approx(truth.slope, abs=0.04 * sd)
        assert values.std() == pytest.approx(sd, rel=0.03)
    assert rival.std() > b.std()
    covered = np.abs(b - truth.slope) <= margin
    assert 100 * covered.mean() == pytest.approx(lab.level, abs=1.2)
    assert f"{covered.sum():,} of 10,000" in lab.command("intervals")


def test_the_histogram_follows_its_theory_curve():
    lab = sampler()
    lab.command("draw 10000")
    bars, theory = (layer_of(lab.plots()[1], ink) for ink in (inks.BARS, inks.THEORY))
    expected = np.nan_to_num(theory.function((bars.edges[1:] + bars.edges[:-1]) / 2))
    assert np.abs(bars.heights - expected).max() < 0.08 * expected.max()
    counts = [int(line.split()[-2].replace(",", "")) for line in lab.command("histogram").split("\n")[1:-1]]
    assert sum(counts) == 10_000


def test_the_intervals_drawn_as_misses_are_those_that_miss():
    lab = sampler(level=50, view="intervals")
    lab.press("k")
    covering, missing = (layer_of(lab.plots()[1], ink) for ink in (inks.INTERVAL, inks.MISS))
    assert len(covering.x) + len(missing.x) == 25 and len(missing.x) > 4
    assert ((covering.start < 0.5) & (covering.end > 0.5)).all()
    assert ((missing.start > 0.5) | (missing.end < 0.5)).all()


def test_a_new_setting_starts_afresh_on_the_same_axis_until_it_no_longer_fits():
    lab = sampler()
    lab.press("k")
    axis = lab.plots()[1].x
    lab.press("right"), lab.press("right")
    assert (lab.population.n, lab.count, lab.plots()[1].x) == (80, 0, axis)
    assert "new scale" in lab.command("sigma 50") and lab.plots()[1].x != axis


def test_the_number_of_samples_has_a_limit():
    lab = sampler(n=4)
    replies = [lab.command("draw 10000") for _ in range(11)]
    assert "at most 100,000" in replies[-1] and lab.count == 100_000


def test_noise_columns_agree_with_statsmodels():
    lab = make_lab("add-regressor", sample := cloud(40), {}, 1)
    lab.command("add 7")
    expected = sm.OLS(sample.y, sm.add_constant(np.column_stack((sample.x, lab.noise[:, :7])))).fit()
    assert lab.steps[7][2:] == pytest.approx((expected.ssr, expected.rsquared, expected.rsquared_adj))


def test_r2_never_falls_and_ends_at_one():
    lab = make_lab("add-regressor", SIX, {}, 1)
    assert "undefined" in lab.command("add 99") and lab.added == 4
    r2 = [step.r2 for step in lab.steps]
    assert r2 == sorted(r2) and (r2[0], r2[-1]) == pytest.approx((0.804022136, 1))
    assert lab.steps[0].adjusted == pytest.approx(0.755027670)
    assert "more parameters than points" in lab.command("add")


def test_a_click_chooses_the_count_and_reset_brings_fresh_noise():
    lab = make_lab("add-regressor", None, {"most": "6"}, 1)
    lab.point(Pointer("press", 0, 3.2, 0))
    three = lab.report()
    lab.press("x"), lab.press("space")
    assert lab.added == 3 and lab.report() == three
    lab.press("r"), lab.command("add 3")
    assert lab.report() != three
