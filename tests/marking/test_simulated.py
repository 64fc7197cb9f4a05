"""A small, seeded sample of the benchmark's learners, who share no formulas with the marker."""

import random

from tests.bench.marking.__main__ import tally
from tests.bench.marking.learners import make_data
from tests.marking.helpers import marks


def test_simulated_learners():
    counts = tally(40, 0, {}, [])
    assert counts["honest"] > 2000
    assert counts["refused"] <= 2
    assert counts["passed", "mistake"] == 0
    assert counts["named", "mistake"] >= 0.95 * counts["mistake"] > 30
    assert counts["passed", "slip"] - counts["look-alike"] <= 0.1 * counts["slip"]
    assert counts["marked carried"] >= 0.97 * counts["carried"] > 200


def test_a_lone_guess_is_seldom_excused_or_given_a_name():
    rng, guesses = random.Random(0), []
    for _ in range(25):
        x, y, _row, exact = make_data(rng)
        for name in ("b", "a", "SSE", "MSE", "se_b", "t_b", "F", "p_b"):
            guesses += marks(f"{name}={getattr(exact, name) * rng.uniform(1.15, 3):#.4g}", (x, y))
    assert sum(mark.verdict != "wrong" for mark in guesses) <= 2
    assert sum(bool(mark.mistake) for mark in guesses) <= 6
