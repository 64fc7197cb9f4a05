"""A typed calculation is its own working, and is marked by its parts.

Each of its numbers is matched to the values that it could be a rounding of. With the exact values put in
their places, a valid method gives exactly the right answer, and a catalogued mistake exactly that mistake's.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tutor.errors import TutorError
from tutor.marking.diagnosis import Diagnosis, named
from tutor.marking.marker import Marker
from tutor.marking.verdict import Mark, Verdict
from tutor.marking.workings.assumptions import combined
from tutor.marking.workings.search import Search
from tutor.marking.workings.text import as_lines, right_hand_side
from tutor.marking.workings.trials import WorkedStep, within
from tutor.marking.workings.versions import ROWS_BY_HAND
from tutor.messages.message import Message
from tutor.messages.rounding import show_number
from tutor.problem.arithmetic.expression import translate
from tutor.problem.arithmetic.formula import Formula, read_formula, syntax_tree
from tutor.problem.arithmetic.typed_number import TypedNumber, is_short, read_number
from tutor.problem.problem import Problem, Route, is_column
from tutor.problem.ref import Ref

_MOST_VALUES = 400
_MOST_PARTS = 60
_MOST_ASSUMED_OF_A_PART = 2
_LONGEST_CONSTANT = 4
_OPERATIONS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


class _Meaning(NamedTuple):
    """What a number in a calculation may stand for: a quantity, a part of a formula, or just itself."""

    exact: Any
    ref: Ref | None = None
    part: Route | None = None


class _Part(NamedTuple):
    """A number or a name in the calculation."""

    text: str
    value: Any
    number: TypedNumber | None
    meanings: list[_Meaning]


def mark_calculation(
    marker: Marker, text: str, value: float, look_up: Callable[[str], tuple[Ref, Any]]
) -> Mark:
    """`value` is what the text comes to. `look_up` gives a name's meaning, and the learner's value for it."""
    _, tokens = translate(text)
    number = TypedNumber.calculated(value)
    if abs(value - marker.exact) <= 1e-14 * (abs(marker.exact) or max(_sizes(tokens), default=0)):
        number = TypedNumber.calculated(marker.exact)
        return marker.mark(Verdict.RIGHT, number, working=_as_typed(text, marker.exact))
    mark = None
    if len(tokens) <= _MOST_PARTS:
        mark = _Calculation(marker, text, number, look_up).mark()
    # Arithmetic on numbers that we cannot place shows no more than its result does.
    return mark or marker.mark_number(TypedNumber.shortest(value))


def _sizes(tokens: dict[str, str]) -> Iterator[float]:
    return (float(token) for token in tokens.values() if not token[0].isalpha())


def _is_same(values: Any, wanted: Any, cancelling: float = 0) -> Any:
    return abs(values - wanted) <= 1e-9 * abs(wanted) + 1e-13 * cancelling


def _as_typed(text: str, value: float) -> Message:
    return Message.of("marking.calculation", text=text.replace("`", ""), result=show_number(value, digits=6))


@lru_cache(maxsize=1024)
def _parts_of(route: Route) -> list[Route]:
    """Each piece of a formula that a person might work out first, such as b·x̄ in ȳ − b·x̄."""
    source = route.text.replace("[", "(").replace("]", ")")
    inputs = dict(zip(route.formula.names, route.inputs, strict=True))
    parts = []
    for node in list(ast.walk(syntax_tree(source)))[1:]:
        if isinstance(node, ast.BinOp | ast.Call):
            formula = read_formula(text := ast.unparse(node))
            if formula.names and set(formula.names) <= set(inputs):
                refs = tuple(inputs[name] for name in formula.names)
                parts.append(replace(route, text=text, formula=formula, inputs=refs))
    return parts


def _meanings(problem: Problem, ref: Ref) -> list[_Meaning]:
    """All that the routes to a value draw on, nearest first, but nothing that is the value itself."""
    refs = {ref: None}
    parts: dict[str, Route] = {}
    waiting = [ref]
    for each in waiting:
        for route in problem.routes(each) if not problem.is_input(each) else ():
            parts |= {part.text: part for part in (_parts_of(route) if not is_column(each) else ())}
            for needed in route.inputs:
                if needed not in refs and len(refs) < _MOST_VALUES:
                    refs[needed] = None
                    waiting.append(needed)
    rows = range(1, problem.sample.n + 1) if problem.has_rows and problem.sample.n <= ROWS_BY_HAND else ()
    cells = [column._replace(position=row) for column in filter(is_column, refs) for row in rows]
    found = []
    for each in [*(each for each in refs if not (is_column(each) or each.name.startswith("["))), *cells]:
        with suppress(TutorError):
            found.append(_Meaning(abs(float(problem.exact(each))), each))
    for part in parts.values():
        with suppress(TutorError):
            if not (result := problem.result(part)).ndim:
                found.append(_Meaning(abs(float(result)), part=part))
    size = abs(float(problem.exact(ref)))
    return [each for each in found if np.isfinite(each.exact) and not _is_same(each.exact, size)]


class _Calculation:
    def __init__(
        self, marker: Marker, text: str, number: TypedNumber, look_up: Callable[[str], tuple[Ref, Any]]
    ) -> None:
        self.marker, self.problem = marker, marker.problem
        self.text, self.number = text, number
        self.source, tokens = translate(text)
        self.formula = read_formula(self.source)
        inquiry = marker.inquiry()
        histories = dict.fromkeys((inquiry.history, inquiry.sound.history))
        self.searches = [Search(history, _MOST_ASSUMED_OF_A_PART) for history in histories]
        meanings, entries = _meanings(self.problem, marker.ref), self.searches[0].entries
        # A value that they have is copied, not worked out again under another name, as Syy is for SST.
        had = [each.exact for each in meanings if each.ref in entries]
        self.known = [
            e for e in meanings if e.ref in entries or not any(_is_same(e.exact, one) for one in had)
        ]
        self.parts = {name: self._part(name, tokens[name], look_up) for name in self.formula.names}
        self.right = [marker.exact]
        for route in self.problem.routes(marker.ref):
            with suppress(TutorError):
                self.right.append(float(self.problem.result(route)))

    def _part(self, name: str, token: str, look_up: Callable[[str], tuple[Ref, Any]]) -> _Part:
        if token[0].isalpha():
            ref, value = look_up(token)
            is_answer = not is_column(ref) and _is_same(abs(self.problem.exact(ref)), abs(self.marker.exact))
            return _Part(token, value, None, [_Meaning(value if is_answer else self.problem.exact(ref), ref)])
        number = read_number(token)[0]
        meanings = {float(token): _Meaning(float(token))}
        if not any(f"{power} {name} " in f"{self.source} " for power in ("^", "**", "^ (")):
            for each in self.known:
                if number.is_exactly(each.exact):
                    meanings[number.value] = meanings[number.value] if meanings[number.value].ref else each
                elif number.digits > 1 and self._origin(each, number):
                    meanings.setdefault(each.exact, each)
        placed = [each for each in meanings.values() if each.ref or each.part]
        is_constant = len(token) <= _LONGEST_CONSTANT or not placed
        return _Part(token, number.value, number, list(meanings.values()) if is_constant else placed)

    def _origin(self, meaning: _Meaning, number: TypedNumber) -> WorkedStep | None:
        """How the learner came by this number for this meaning, if they could have. Signs are set aside."""
        low, high = number.unpadded().window()
        ref = meaning.ref or self.marker.ref
        if meaning.ref and self.problem.is_input(ref) and is_short(meaning.exact):
            return WorkedStep(ref, np.float64(number.value)) if number.is_exactly(meaning.exact) else None
        entry = self.searches[0].entries.get(meaning.ref) if meaning.ref else None
        if entry and entry.number.is_exactly(np.copysign(number.value, entry.number.value)):
            self.searches[0].versions(ref)
            return WorkedStep(ref, np.float64(entry.number.value), entry)
        if low <= meaning.exact <= high:
            return WorkedStep(ref, np.float64(number.value))
        for search in self.searches:
            if meaning.part:
                trial = search.apply(meaning.part)
                if trial and (found := within(abs(trial.results), (low, high))):
                    return trial.retraced(ref, found[0])
            elif versions := search.versions(ref):
                for version in versions.values:
                    if low <= abs(version) <= high:
                        return versions.origin(version)
        return None

    def _solve(
        self, formula: Formula, wanted: list[float], unknown: str | None = None
    ) -> dict[str, _Meaning] | None:
        """A meaning for each part that makes the formula give a wanted value. One part may be `unknown`."""
        options = {
            name: self.known if name == unknown else part.meanings for name, part in self.parts.items()
        }
        chosen, _ = combined(0, *[bytes(len(each)) for each in options.values()])
        picks = {
            name: np.arange(len(options[name])) if pick is None else pick
            for name, pick in zip(options, chosen, strict=True)
        }
        values = {
            name: np.stack([each.exact for each in meanings], axis=-1).take(picks[name], -1)
            for name, meanings in options.items()
        }
        results = np.ravel(formula.evaluate(values))
        cancelling = max(float(np.max(part.value)) for part in self.parts.values()) * (not self.marker.exact)
        fits = _is_same(results[:, None], np.array(wanted), cancelling).any(axis=1)
        if not fits.any():
            return None
        index = int(fits.argmax())
        return {name: options[name][pick[index % len(pick)]] for name, pick in picks.items()}

    def mark(self) -> Mark | None:
        """None if its numbers are not ones that we can place."""
        solution = self._solve(self.formula, self.right)
        # A slip far down a long number hardly moves the result, so such a number has to be placed.
        if solution and all(
            each.ref or each.part or len(self.parts[name].text) <= _LONGEST_CONSTANT
            for name, each in solution.items()
        ):
            return self._valid(solution)
        for mistake, route in () if solution else self.problem.mistakes(self.marker.ref):
            with suppress(TutorError):
                if self._solve(self.formula, [float(self.problem.result(route))]) and self._has_inputs():
                    return self.marker.wrong(self.number, named(self.marker.ref, [mistake], is_sure=True))
        numbers = [name for name, part in self.parts.items() if part.number]
        found = [
            (name, each)
            for name in numbers
            if self.known and (each := self._solve(self.formula, self.right, name))
        ]
        if solution:
            found = [(name, each) for name, each in found if not (solution[name].ref or solution[name].part)]
        for name, each in found:
            if self._origin(each[name], read_number(self.parts[name].text)[0]):
                return self._valid(each)
        if found and (len(self.parts) > 1 or "(" in self.source):
            return self._miscopied(*min(found, key=self._how_unlike))
        if solution:
            return self._valid(solution)
        return self._wrong_operation() if self._has_inputs() else None

    def _has_inputs(self) -> bool:
        """Whether it draws on any value at all. Single digits turn up everywhere, so they do not count."""
        return any(
            any(each.ref for each in part.meanings) and (part.number is None or part.number.digits > 1)
            for part in self.parts.values()
        )

    def _how_unlike(self, found: tuple[str, dict[str, _Meaning]]) -> tuple[bool, bool]:
        name, solution = found
        is_placed = any(each.ref for each in self.parts[name].meanings)
        return is_placed, solution[name].ref is None

    def _label(self, meaning: _Meaning) -> str:
        if meaning.part:
            return f"`{right_hand_side(self.problem, meaning.part)}`"
        return self.problem.label(meaning.ref or self.marker.ref)

    def _valid(self, solution: dict[str, _Meaning]) -> Mark:
        steps, lines, advice = [], [_as_typed(self.text, self.number.value)], None
        for name, meaning in solution.items():
            part = self.parts[name]
            if not (meaning.ref or meaning.part):
                continue
            if part.number is None:
                entry = self.searches[0].entries.get(meaning.ref) if meaning.ref else None
                steps.append(WorkedStep(meaning.ref or self.marker.ref, np.asarray(part.value), entry))
            elif origin := self._origin(meaning, part.number):
                steps.append(origin)
                if part.number.digits < 2 and not (origin.entry or part.number.is_exactly(abs(origin.value))):
                    advice = Message.of("marking.more_in", label=self._label(meaning))
                if part.number.digits > 1:
                    lines.append(
                        Message.of("marking.stands_for", number=part.text, label=self._label(meaning))
                    )
        working = WorkedStep(self.marker.ref, np.float64(self.number.value), inputs=tuple(steps))
        mark = self.marker.follows(self.number, working, advice)
        return mark._replace(working=as_lines(lines)) if mark.verdict.is_accepted else mark

    def _miscopied(self, name: str, solution: dict[str, _Meaning]) -> Mark:
        meaning = solution[name]
        words = {"number": self.parts[name].text, "label": self._label(meaning)}
        is_in_sight = meaning.ref and (
            meaning.ref in self.searches[0].entries or self.problem.is_input(meaning.ref)
        )
        if not is_in_sight and abs(self.parts[name].value - meaning.exact) < 0.02 * meaning.exact:
            return self.marker.mark(Verdict.UNCONFIRMED, self.number, Message("marking.where_from", words))
        message = Message("marking.miscopied" if is_in_sight else "marking.wrong_input", words)
        return self.marker.wrong(self.number, Diagnosis("slip.miscopied" if is_in_sight else None, message))

    def _wrong_operation(self) -> Mark | None:
        words = self.source.split()
        for place, sign in enumerate(words):
            if (
                sign not in _OPERATIONS
                or not place
                or not (words[place - 1] in self.parts or words[place - 1] == ")")
            ):
                continue
            for other in _OPERATIONS.keys() - {sign}:
                changed = read_formula(" ".join([*words[:place], other, *words[place + 1 :]]))
                if self._solve(changed, self.right):
                    after = next(self.parts[word].text for word in words[place:] if word in self.parts)
                    message = Message.of("marking.wrong_operation", sign=_OPERATIONS[sign], number=after)
                    return self.marker.wrong(self.number, Diagnosis("slip.wrong_operation", message))
        is_all_placed = all(any(each.ref for each in part.meanings) for part in self.parts.values())
        if is_all_placed and not is_short(self.number.value):
            return self.marker.wrong(self.number, Diagnosis(None, Message.of("marking.wrong_formula")))
        return None
