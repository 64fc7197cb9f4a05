import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.plots.plot import Axis
from tutor.plots.scale import fit_scale, show_on_step

any_float = st.floats(allow_nan=True, allow_infinity=True)


@given(st.floats(-1e12, 1e12), st.floats(1e-9, 1e12), st.integers(6, 150), st.booleans())
def test_ticks_are_round_evenly_spaced_and_say_their_values(low, span, cells, across):
    axis = Axis.around("", [low, low + span])
    scale = fit_scale(axis, cells, across)
    assert -1e-3 <= scale.position(axis.low) < scale.position(axis.high) <= cells + 1e-3
    for (first, _), (second, label) in pairwise(scale.ticks):
        step = second - first
        assert round(step / 10 ** math.floor(math.log10(step) + 1e-3), 2) in (1, 2, 5)
        assert float(label.replace("−", "-")) == pytest.approx(second, abs=step / 100)
        assert scale.position(second) % 1 == pytest.approx(0.5, abs=0.01)


@given(st.integers(-1000, 1000), st.floats(0.01, 1000), st.integers(7, 40))
def test_an_ordinary_axis_has_ticks_and_wastes_little(low, span, rows):
    axis = Axis.around("", [low, low + span])
    scale = fit_scale(axis, rows, False)
    assert len(scale.ticks) >= 2
    assert axis.span / (scale.unit * rows) > 0.45


@given(st.lists(any_float, max_size=4), st.integers(1, 200), st.booleans())
def test_any_values_give_a_usable_scale(values, cells, across):
    scale = fit_scale(Axis.around("", values), cells, across)
    assert math.isfinite(scale.low) and 0 < scale.unit < math.inf
    assert len({label for _, label in scale.ticks}) == len(scale.ticks)


@pytest.mark.parametrize(
    ("value", "step", "label"),
    [
        (0.1 * 3, 0.1, "0.3"),
        (-2e-17, 0.5, "0.0"),
        (-40, 20, "−40"),
        (1_000_000_002, 2, "1000000002"),
        (2.5e9, 5e8, "2.5e9"),
        (4e-9, 2e-9, "4e−9"),
    ],
)
def test_tick_labels(value, step, label):
    assert show_on_step(value, step) == label
