"""How well each skill is known, and which mistakes recur, read from the attempt log."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tutor.attempt.log.events import DAY_SECONDS
from tutor.attempt.log.replay import Detail, Replay
from tutor.attempt.log.store import AttemptLog
from tutor.attempt.log.tries import Effect, PartTry
from tutor.marking.catalogue import describe_mistake
from tutor.practice.skills import (
    Skill,
    all_skills,
    skill_of_quantity,
    skill_practised,
    skill_to_expose,
    skills_of_lesson,
)
from tutor.text import plural

MASTERED = 0.85
HALF_LIFE_DAYS = 30
CLEAN_TRIES_TO_CLEAR = 2
# An untried skill waits behind those that are shaky, and goes ahead of those that are nearly there.
UNTRIED_STRENGTH = 0.6
_TRIES_THAT_COUNT = 8
_TRIES_SHOWN = 5
_MARKS = {1.0: "✓", 0.5: "◐", 0.0: "✗"}


class Computation(NamedTuple):
    """A quantity, and the kind of test that it is for. Each kind has mistakes of its own."""

    name: str
    is_one_tailed: bool = False
    has_other_null: bool = False


@cache
def computation_of(ref: str) -> Computation:
    return Computation(next(re.finditer(r"\w*", ref))[0], "tail=" in ref, "null=" in ref)


@dataclass(slots=True)
class Try:
    """A whole practice problem, or what one question of a lesson asks of one skill.

    It counts once it is finished, or sooner if an answer is wrong or revealed. What is skipped plays no part.
    """

    skill: str
    first_event: int
    # Tuples, since a year's log makes thousands of tries, and sets would keep the collector busy.
    open_questions: tuple[str, ...]
    time: float = 0.0
    counts: bool = False
    helped: bool = False
    revealed: bool = False
    wrong_questions: tuple[str, ...] = ()
    solved: tuple[str, ...] = ()

    @property
    def credit(self) -> float:
        if self.revealed or self.wrong_questions:
            return 0.0
        return 0.5 if self.helped else 1.0


class SkillLevel(NamedTuple):
    skill: Skill
    tries: list[Try]

    @property
    def mastery(self) -> float:
        """The latest try counts a half, the one before it a quarter, and so on."""
        latest_first = reversed(self.tries[-_TRIES_THAT_COUNT:])
        return sum(one.credit / 2**age for age, one in enumerate(latest_first, 1))

    @property
    def is_mastered(self) -> bool:
        return self.mastery >= MASTERED

    @property
    def owes_twin(self) -> bool:
        return bool(self.tries) and self.tries[-1].revealed

    @property
    def marks(self) -> str:
        """The last few tries, oldest first."""
        return "".join(_MARKS[one.credit] for one in self.tries[-_TRIES_SHOWN:])

    def last_used(self, now: float) -> str:
        days = int(self.idle_days(now))
        return "" if not self.tries else f"{plural(days, 'day')} ago" if days else "today"

    @property
    def last_time(self) -> float:
        return max((one.time for one in self.tries[-_TRIES_THAT_COUNT:]), default=0.0)

    def idle_days(self, now: float) -> float:
        return max(0.0, now - self.last_time) / DAY_SECONDS

    def strength(self, now: float) -> float:
        """Mastery, faded by the time since the skill was last used. The lowest is practised first."""
        if not self.tries:
            return UNTRIED_STRENGTH
        return self.mastery * float(0.5 ** (self.idle_days(now) / HALF_LIFE_DAYS))

    def level(self, now: float) -> str:
        if not self.tries:
            return "not tried"
        if self.is_mastered:
            return "mastered" if self.strength(now) >= UNTRIED_STRENGTH else "due for review"
        return "on the way" if self.mastery >= 0.5 else "needs work"


class RecurringMistake(NamedTuple):
    """A named mistake, how often it was made, and where last. Any of its `skills` may ask for that step."""

    name: str
    times: int
    skills: tuple[Skill, ...]
    ref: str
    last_event: int

    @property
    def skill(self) -> Skill:
        return self.skills[0]

    @property
    def in_words(self) -> str:
        return f"{self.skill.title}: {describe_mistake(self.name)} ({self.times} times)"


class Mastery:
    def __init__(self, log: AttemptLog, withheld: Collection[str] = ()) -> None:
        """The lessons in `withheld` are left out."""
        self._log = log
        self._withheld = withheld
        self._replay = Replay(detail=Detail.TRIES)
        self._forget()
        self.catch_up()

    def _forget(self) -> None:
        self.standings = {name: SkillLevel(skill, []) for name, skill in all_skills().items()}
        self._tries: defaultdict[tuple[str, int, str], dict[str, Try]] = defaultdict(dict)
        self._helped_choices: set[tuple[str, int, str]] = set()
        self._mistakes: defaultdict[str, list[PartTry]] = defaultdict(list)
        self._taken_in = 0

    def catch_up(self) -> None:
        """Take in what has been logged since the last call. After a regrade, start over."""
        replay, remarked = self._replay, self._replay.tries.remarked
        replay.read(self._log)
        if replay.tries.remarked != remarked:
            self._forget()
        for tried in replay.tries.in_order[self._taken_in :]:
            if tried.lesson not in self._withheld:
                self._take_in(tried)
        self._taken_in = len(replay.tries.in_order)

    def _take_in(self, tried: PartTry) -> None:
        practised = skill_practised(tried.lesson)
        place = tried.lesson, tried.run, "" if practised else tried.question
        if tried.effect:
            for one in self._tries_affected(tried, place, practised):
                self._weigh(one, tried)
        if tried.finishes_question:
            for one in self._tries[place].values():
                one.open_questions = _without(one.open_questions, tried.question)
                one.wrong_questions = _without(one.wrong_questions, tried.question)
                if not one.open_questions:
                    self._count(one)

    def _tries_affected(
        self, tried: PartTry, place: tuple[str, int, str], practised: Skill | None
    ) -> list[Try]:
        tries = self._tries[place]
        if tried.among_numbers and not (practised or tried.quantity):
            # A choice such as a test's decision counts where the test's numbers do.
            if tried.effect != Effect.RIGHT:
                self._helped_choices.add(place)
            return [*tries.values()]
        if (skill := practised or _skill_of_answer(tried.lesson, tried.quantity)) is None:
            return []
        if skill.id not in tries:
            questions = skill.template.question_ids if practised else (tried.question,)
            tries[skill.id] = Try(skill.id, tried.id, questions, helped=place in self._helped_choices)
        return [tries[skill.id]]

    def _weigh(self, one: Try, tried: PartTry) -> None:
        one.time = tried.time
        if tried.effect == Effect.RIGHT:
            one.solved += (tried.quantity,)
            one.wrong_questions = _without(one.wrong_questions, tried.question)
            return
        one.helped = True
        if tried.effect != Effect.HINTED:
            one.revealed |= tried.effect == Effect.REVEALED
            one.wrong_questions += (tried.question,)
            self._count(one)
            if tried.mistake:
                self._mistakes[tried.mistake].append(tried)

    def _count(self, one: Try) -> None:
        if not one.counts:
            one.counts = True
            self.standings[one.skill].tries.append(one)

    def weakest_first(self, now: float) -> list[SkillLevel]:
        return sorted(self.standings.values(), key=lambda one: (one.strength(now), one.last_time))

    def recurring(self) -> list[RecurringMistake]:
        """Mistakes made more than once and not yet put behind, the most frequent first."""
        repeated = (
            RecurringMistake(name, len(made), _skills_for(made[-1]), made[-1].quantity, made[-1].id)
            for name, made in self._mistakes.items()
            if len(made) > 1
        )
        habits = (habit for habit in repeated if not self._is_cleared(habit))
        return sorted(habits, key=lambda habit: (-habit.times, -habit.last_event))

    def _is_cleared(self, habit: RecurringMistake) -> bool:
        computation, clean = computation_of(habit.ref), 0
        for skill in habit.skills:
            for one in reversed(self.standings[skill.id].tries):
                if one.first_event <= habit.last_event or clean == CLEAN_TRIES_TO_CLEAR:
                    break
                clean += one.credit == 1 and computation in map(computation_of, one.solved)
        return clean == CLEAN_TRIES_TO_CLEAR


@cache
def _without(questions: tuple[str, ...], question: str) -> tuple[str, ...]:
    return tuple(each for each in questions if each != question)


@cache
def _skill_of_answer(lesson: str, ref: str) -> Skill | None:
    return skill_of_quantity(computation_of(ref).name) if ref else next(iter(skills_of_lesson(lesson)), None)


def _skills_for(wrong: PartTry) -> tuple[Skill, ...]:
    """A mistake that needs logs or groups, say, can be made only in a skill of the lesson that has them."""
    if practised := skill_practised(wrong.lesson):
        return (practised,)
    owner = skill_to_expose(wrong.mistake) or _skill_of_answer(wrong.lesson, wrong.quantity)
    return tuple(dict.fromkeys(filter(None, (owner, *skills_of_lesson(wrong.lesson)))))
