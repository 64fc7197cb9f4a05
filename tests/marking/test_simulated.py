"""A small, seeded sample of the benchmark's learners, who share no formulas with the marker."""

from tests.bench.marking.__main__ import tally


def test_simulated_learners():
    counts = tally(40, 0, {}, [])
    assert counts["honest"] > 2000
    assert counts["refused"] <= 2
    assert counts["passed", "mistake"] == 0
    assert counts["named", "mistake"] >= 0.95 * counts["mistake"] > 30
    assert counts["passed", "slip"] - counts["look-alike"] <= 0.1 * counts["slip"]
    assert counts["marked carried"] >= 0.97 * counts["carried"] > 200
