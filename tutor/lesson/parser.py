"""From a lesson's text to its steps, each of which is one screen."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tutor.lesson.block import Block, FigureBlock, QuestionBlock, TableBlock
from tutor.lesson.blocks.kinds import BLOCKS
from tutor.lesson.datasets import MAIN, ORIGINS, DataSet, read_dataset
from tutor.lesson.settings import Fault, read_settings
from tutor.lesson.source import ID_ADVICE, ID_PATTERN, Fence, Heading, Prose, Source
from tutor.text import nearest

MAX_STEPS = 500
_DATASET_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,31}")


class Step(NamedTuple):
    """`key` finds the step again after the lesson is edited. `repeats` marks a body seen a step before."""

    key: str
    title: str
    body: tuple[Prose | TableBlock, ...]
    figure: FigureBlock | None
    question: QuestionBlock | None
    repeats: bool = False


class Lesson(NamedTuple):
    id: str
    title: str
    source: Source
    datasets: Mapping[str, DataSet]
    steps: tuple[Step, ...]

    @property
    def questions(self) -> list[QuestionBlock]:
        return [step.question for step in self.steps if step.question]


def _read_datasets(source: Source) -> dict[str, DataSet]:
    front, folder = source.front, source.path.parent
    has_main = [key for key in (*ORIGINS, "model") if key in front]
    datasets = {MAIN: read_dataset(front, folder)} if has_main else {}
    named = front.section("datasets")
    for name in named.values:
        if name == MAIN or not _DATASET_NAME.fullmatch(name):
            named.fault(
                name, f"'{name}' cannot name a data set. Use one word of letters and digits, not main."
            )
        settings = named.section(name)
        datasets[name] = read_dataset(settings, folder)
        settings.refuse_unknown_keys()
    front.refuse_unknown_keys()
    return datasets


def _read_block(fence: Fence, datasets: Mapping[str, DataSet], faults: list[Fault]) -> Block | Prose | None:
    kind = BLOCKS.get(fence.kind)
    if kind is None:
        # Any other fence is code to display, unless it looks like a slip of the keyboard.
        likely = nearest(fence.kind, BLOCKS) if fence.kind not in ("text", "latex", "tex", "matlab") else ""
        if not likely and not fence.id:
            return Prose(fence.line, f"~~~~\n{fence.body}~~~~\n", is_code=True)
        advice = likely or f" Use one of: {', '.join(BLOCKS)}."
        faults.append(Fault(fence.line, f"Unknown block '{fence.kind}'.{advice}"))
        return None
    if not issubclass(kind, QuestionBlock):
        if fence.id:
            faults.append(Fault(fence.line, f"A {fence.kind} asks nothing, so it has no id. Remove it."))
    elif not ID_PATTERN.fullmatch(fence.id):
        faults.append(Fault(fence.line, f"Put an id after '{fence.kind}' on this line. {ID_ADVICE}"))
    settings = read_settings(fence.body, fence.line + 1, faults)
    if settings is None:
        return None
    block = kind(fence, settings)
    settings.refuse_unknown_keys()
    if block.dataset != MAIN and block.dataset not in datasets:
        advice = nearest(block.dataset, datasets) or " Define it under 'datasets' in the front matter."
        settings.fault("data", f"Unknown data set '{block.dataset}'.{advice}")
    return block


def _page_steps(title: str, items: list[Block | Prose]) -> list[Step]:
    """A question ends a step, and a second figure starts one. A plot stays up for the rest of its page."""
    steps: list[Step] = []
    body: list[Prose | TableBlock] = []
    figure: FigureBlock | None = None
    figure_is_new = False
    body_before_figure = 0

    def close(length: int, question: QuestionBlock | None = None) -> None:
        nonlocal body, figure, figure_is_new
        repeats = not length and not figure_is_new and bool(steps)
        shown = steps[-1].body if repeats else tuple(body[:length])
        key = question.id if question else f"{title}/{len(steps)}"
        steps.append(Step(key, title, shown, figure, question, repeats))
        body, figure_is_new = body[length:], False
        if figure and figure.interactive:
            figure = None

    for item in items:
        if figure_is_new and figure and isinstance(item, FigureBlock):
            close(body_before_figure)
        if isinstance(item, FigureBlock):
            figure, figure_is_new, body_before_figure = item, True, len(body)
        elif isinstance(item, QuestionBlock):
            if figure and figure.interactive:
                close(body_before_figure)
            close(len(body), item)
        elif isinstance(item, Prose | TableBlock):
            body.append(item)
    if body or figure_is_new:
        close(len(body))
    return steps


def parse_lesson(source: Source) -> tuple[Lesson, list[Fault]]:
    """As much of the lesson as can be read, and everything that is wrong with its form."""
    datasets = _read_datasets(source)
    faults = list(dict.fromkeys(source.faults))
    pages: list[tuple[str, list[Block | Prose]]] = [(source.title, [])]
    first_lines: dict[str, int] = {}
    for piece in source.pieces(faults):
        if isinstance(piece, Heading):
            pages.append((piece.title, []))
        elif isinstance(piece, Prose):
            # A lone # title is for readers on a code host; the app has a title bar.
            if len(pages) > 1 or not re.fullmatch(r"# .*", piece.text.strip()):
                pages[-1][1].append(piece)
        else:
            if piece.id and (first := first_lines.setdefault(piece.id, piece.line)) != piece.line:
                faults.append(Fault(piece.line, f"The id '{piece.id}' is used on line {first}. Change one."))
            if item := _read_block(piece, datasets, faults):
                pages[-1][1].append(item)
    steps = tuple(step for title, items in pages for step in _page_steps(title, items))
    if not steps and not faults:
        faults.append(Fault(1, "The lesson has no pages. Start one with a line such as '## First look'."))
    if len(steps) > MAX_STEPS:
        faults.append(Fault(1, f"The lesson has over {MAX_STEPS} screens. Split it."))
    return Lesson(source.id, source.title, source, datasets, steps), faults


@lru_cache(maxsize=256)
def load_lesson(source: Source) -> Lesson:
    """Kept, so that tutors forked by a class server share one copy."""
    lesson, faults = parse_lesson(source)
    source.refuse(faults)
    return lesson
