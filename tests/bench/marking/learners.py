"""Simulated learners: honest ones, ones who make one catalogued mistake, and ones who miscopy one digit."""

import math
import random
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from tests.bench.marking.methods import VALID, WRONG

AT_X = ("yhat", "residual", "margin_mean", "margin_new")
# Totals of short numbers come out exact, and people carry them in full.
RAW_SUMS = ("sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2")
# The marking policy calls anything this close to the exact value right.
NOISE = 5e-4


@dataclass
class Answer:
    quantity: str
    typed: str
    exact: float
    # "honest", "mistake", "slip", "carried", or "unclear" where an error leaves no visible trace.
    kind: str
    mistake: str | None = None
    # Names of every mistake that gives this number in this learner's hands.
    alike: set = field(default_factory=set)
    # The first valid formula on the answers as typed, which is what a Numbas-style rule expects.
    chained: float = math.nan


@dataclass
class Simulated:
    x: list
    y: list
    at: float
    answers: list


def make_data(rng):
    while True:
        n = rng.choice([4, 5, 5, 6, 6, 7, 8, 10, 12, 15, 20])
        x_power, y_power = rng.choice([-2, -1, -1, 0, 0, 0, 0, 1]), rng.choice([-2, -1, -1, 0, 0, 0, 1, 2])
        start, width = rng.choice([0, 1, 10, 40, 100, -20]), rng.choice([10, 20, 50, 100])
        xs = [start + rng.randint(0, width) for _ in range(n)]
        rise = rng.choice([-1, 1]) * rng.uniform(10, 150)
        level, noise = rng.uniform(-50, 300), abs(rise) * rng.uniform(0.05, 0.6)
        ys = [round(level + rise * (x - start) / width + rng.gauss(0, noise)) for x in xs]
        x, y = [float(f"{v}e{x_power}") for v in xs], [float(f"{v}e{y_power}") for v in ys]
        if (
            len(set(xs)) > 2
            and (row := rng.choice([i for i in range(n) if xs.count(xs[i]) == 1] or [None])) is not None
        ):
            exact = Memory(x, y, row)
            try:
                exact.values.update((name, methods[0](exact)) for name, methods in VALID.items())
            except (ArithmeticError, ValueError):
                continue
            if 1e-6 < exact.R2 < 0.9999:
                return x, y, row, exact.values


class Memory:
    """What a learner holds. By itself it never rounds."""

    def __init__(self, x, y, row):
        self.x, self.y, self.n, self.x0, self.y0 = x, y, len(x), x[row], y[row]
        self.values = {}

    def __getattr__(self, name):
        return self.values[name]

    def write(self, value):
        return value

    jot = write


class Learner(Memory):
    def __init__(self, x, y, row, rng):
        super().__init__(x, y, row)
        self.rng = rng
        self.places, self.digits = rng.choice([(2, None), (3, None), (4, None), (None, 3), (None, 4)])
        self.rounding = rng.choices([ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN], [6, 2, 2])[0]
        self.carries_typed = rng.choice([0, 0.5, 0.5, 1])
        self.skips = rng.choice([0, 0, 0.2, 0.6])

    def text(self, value, rounding=None):
        number = Decimal(f"{value:.13g}" if abs(value) > 1e-11 else 0)
        places = self.places if self.places else self.digits - 1 - number.adjusted()
        return f"{number.quantize(Decimal(1).scaleb(-places), rounding or self.rounding) + 0:f}"

    def write(self, value):
        return float(self.text(value))

    def jot(self, value):
        return self.write(value) if self.rng.random() < self.carries_typed else value

    def could_write(self, typed, value):
        ways = (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN)
        return any(float(self.text(value, way)) == float(typed) for way in ways)


def attempt(method, memory):
    try:
        value = method(memory)
    except (ArithmeticError, ValueError, KeyError):
        return None
    return value if math.isfinite(value) and abs(value) < 1e15 else None


def miscopy(typed, rng):
    """One significant digit replaced by another."""
    first = next((i for i, c in enumerate(typed) if c in "123456789"), len(typed) - 1)
    place = rng.choice([i for i in range(first, len(typed)) if typed[i].isdigit()])
    return typed[:place] + rng.choice([d for d in "0123456789" if d != typed[place]]) + typed[place + 1 :]


def simulate(seed, kind="honest", mistake=None):
    """One sheet. `kind` is "honest", "mistake" or "slip"; the sheet goes on after its one error."""
    rng = random.Random(f"{kind} {seed}")
    x, y, row, exact = make_data(rng)
    learner = Learner(x, y, row, rng)
    # The same learner making the same choices without the error, and the answers just as typed.
    twin, on_paper = Learner(x, y, row, rng), Memory(x, y, row)
    vars(twin).update(vars(learner), values={}, rng=random.Random())
    on_paper.values.update(exact)
    error_at = {"honest": None, "slip": rng.choice(list(VALID)), "mistake": str(mistake).split(".")[0]}[kind]
    answers = []
    for name, methods in VALID.items():
        method = rng.choice(methods)
        twin.rng.setstate(rng.getstate())
        value, without_error = attempt(method, learner), attempt(method, twin)
        if value is None or without_error is None:
            continue
        answer = Answer(name, "", exact[name], "honest" if value == without_error else "carried")
        answer.chained = attempt(methods[0], on_paper) or 0
        if name == error_at and kind == "mistake":
            learner.values["own"] = value
            if (value := attempt(WRONG[mistake], learner)) is None:
                break
        in_full = name in RAW_SUMS
        answer.typed = f"{Decimal(f'{value:.13g}'):f}" if in_full else learner.text(value)
        keeps_typed = rng.random() < learner.carries_typed
        if name == error_at:
            answer.kind, answer.mistake = kind, mistake
            if kind == "slip":
                answer.typed, keeps_typed = miscopy(answer.typed, rng), True
            else:
                others = {
                    key: attempt(way, learner) for key, way in WRONG.items() if key.startswith(f"{name}.")
                }
                answer.alike = {
                    k for k, v in others.items() if v is not None and learner.could_write(answer.typed, v)
                }
        if answer.kind != "honest" and _is_invisible(answer, learner, without_error, in_full):
            answer.kind = "unclear"
        learner.values[name] = float(answer.typed) if keeps_typed else value
        twin.values[name] = (
            learner.values[name]
            if answer.kind == "honest"
            else twin.write(without_error)
            if keeps_typed and not in_full
            else without_error
        )
        if name == error_at or rng.random() >= learner.skips:
            answers.append(answer)
            on_paper.values[name] = float(answer.typed)
        if name == error_at and answer.kind == "unclear":
            break
    return Simulated(x, y, x[row], answers)


def _is_invisible(answer, learner, without_error, in_full):
    """Whether the number typed is one that this learner could have typed with no error at all."""
    near = abs(float(answer.typed) - answer.exact) <= NOISE * abs(answer.exact)
    return near or (
        not in_full and any(learner.could_write(answer.typed, v) for v in (without_error, answer.exact))
    )
