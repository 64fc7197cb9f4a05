"""Counting assumptions, against a count made one combination at a time."""

import random
from itertools import product

import pytest

from tutor.marking.workings.assumptions import (
    COPY_ROUNDED,
    NONE,
    STEP_ROUNDED,
    STEP_UNROUNDED,
    TOTALS,
    combined,
    counted,
)

KINDS = {
    NONE: (0, ""),
    STEP_UNROUNDED: (0, "unrounded"),
    STEP_ROUNDED: (0, "rounded"),
    COPY_ROUNDED: (0, "copy"),
    counted(1): (1, ""),
    counted(2) + STEP_ROUNDED: (2, "rounded"),
}


def total(choice):
    ways = {KINDS[byte][1] for byte in choice}
    rounding = 2 if {"rounded", "unrounded"} <= ways else bool(ways & {"rounded", "copy"})
    return sum(KINDS[byte][0] for byte in choice) + rounding


@pytest.mark.parametrize("seed", range(5))
def test_each_allowed_combination_is_tried_once(seed):
    rng = random.Random(seed)
    for _ in range(60):
        inputs = [
            bytes(rng.choices(list(KINDS), k=rng.choice([1, 1, 2, 5]))) for _ in range(rng.randint(0, 4))
        ]
        most = rng.randint(0, 5)
        picks, assumed = combined(most, *inputs)
        found = [
            (
                tuple(
                    i % len(each) if pick is None else pick[i]
                    for each, pick in zip(inputs, picks, strict=True)
                ),
                TOTALS[byte],
            )
            for i, byte in enumerate(assumed)
        ]
        every = {
            places: total([each[place] for each, place in zip(inputs, places, strict=True)])
            for places in product(*(range(len(each)) for each in inputs))
        }
        assert sorted(found) == [(places, count) for places, count in every.items() if count <= most]
