"""The question, the numbers it needs, the answer and the feedback, always in view together."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual.containers import Horizontal, Vertical

from tutor.learning.run import Feedback, Run
from tutor.lesson.task import Part, Task
from tutor.stats.notation import Notation
from tutor.ui.answer_box import AnswerBox
from tutor.ui.lines import Lines, clickable
from tutor.ui.page_text import SIGNS, fold, number_lines, table_lines
from tutor.ui.prose import label, markdown_inline, styled, wrap

FEEDBACK_ROWS = 3
_BORDER_ROWS, _BORDER_COLUMNS = 2, 4
_FEWEST_GRID_ROWS = 4


class Content(NamedTuple):
    prompt: list[Text]
    grid: list[Text]
    below: list[Text]
    feedback: list[Text]


def _choice_lines(
    run: Run, task: Task, part: Part, picked: int | None, width: int, notation: Notation
) -> list[Text]:
    tried = run.record.part(task, part).wrong
    lines = []
    for index, choice in enumerate(part.choices):
        state = "wrong" if choice.text in tried else "right" if choice.right and not run.awaits_answer else ""
        sign, colour = SIGNS.get(state, (" ", ""))
        chosen = index == picked and run.awaits_answer
        text = markdown_inline(run.page.fill(choice.text), notation)
        number = (f"{'▸' if chosen else ' '}{index + 1} ", "bold reverse cyan" if chosen else "bold cyan")
        for line in wrap(text, width, Text.assemble((sign, colour), number, " ")):
            line.stylize("bold" if chosen or state == "right" else "dim" if state else "", 5)
            line.stylize(clickable(f"choice:{index}"))
            lines.append(line)
    return lines


def _feedback_lines(feedback: Feedback | None, width: int, notation: Notation) -> list[Text]:
    if feedback is None:
        return []
    sign, colour = SIGNS[feedback.tone]
    text = Text.assemble((feedback.headline, f"bold {colour}"), " " * bool(feedback.headline))
    text.append_text(styled(feedback.message, notation))
    if feedback.explain:
        text = Text.assemble(text, " " * bool(feedback.message), markdown_inline(feedback.explain, notation))
    if feedback.hints_left == 1:
        text.append(" One more ? shows the answer, without credit.", "dim")
    if feedback.can_check_inputs:
        text.append(" Ctrl+K checks your inputs one at a time.", "dim")
    return wrap(text, width, Text.assemble((f"{sign} ", f"bold {colour}")))


def _content(
    run: Run, feedback: Feedback | None, picked: int | None, width: int, notation: Notation
) -> Content:
    task, part = run.task, run.part
    assert task and part
    prompt = markdown_inline(run.page.fill(task.prompt), notation)
    prompt.stylize("bold")
    if task.precision:
        prompt.append(f" ({task.precision})", "dim")
    current = None if run.record.outcome(task.id) else part
    grid = table_lines(run.page.cells(task.grid, task.dataset), width, notation, current) if task.grid else []
    below = number_lines(run.page.numbers(part), width, notation) if current or not grid else []
    if part.choices and (current or not grid):
        below += _choice_lines(run, task, part, picked, width, notation)
    return Content(wrap(prompt, width), fold(grid, width), below, _feedback_lines(feedback, width, notation))


def _window(grid: list[Text], rows: int) -> list[Text]:
    """The header and the rows around the cursor, for a worksheet too tall to show whole."""
    if len(grid) <= rows:
        return grid
    cursor = next((index for index, line in enumerate(grid) if "▸" in line.plain), len(grid))
    first = max(1, min(cursor - (rows - 2) // 2, len(grid) - rows + 2))
    more = Text.assemble((f"{len(grid) - rows + 1} more rows; ↑↓ move", "dim"))
    return [grid[0], *grid[first : first + rows - 2], more]


class QuestionPanel(Vertical):
    def __init__(self) -> None:
        self.asking = Lines(id="asking")
        self.box = AnswerBox()
        self._label = Lines(id="label")
        self._entry = Horizontal(self._label, self.box, id="entry")
        self.feedback = Lines(id="feedback")
        super().__init__(self.asking, self._entry, self.feedback, id="panel", classes="box")

    def show(
        self,
        run: Run,
        feedback: Feedback | None,
        picked: int | None,
        width: int,
        room: int,
        notation: Notation,
    ) -> int | None:
        """Lay the question out in at most `room` rows, and say how many it took; None if it cannot fit."""
        prompt, grid, below, said = _content(run, feedback, picked, width - _BORDER_COLUMNS, notation)
        entry_rows = self._show_entry(run, notation)
        fixed = _BORDER_ROWS + len(prompt) + len(below) + entry_rows + max(FEEDBACK_ROWS, len(said))
        if fixed + min(len(grid), _FEWEST_GRID_ROWS) > room:
            return None
        grid = _window(grid, room - fixed)
        self._fill([*prompt, *grid, *below], said, bare=False)
        self.asking.fit(len(self.asking.lines))
        self.feedback.fit(max(FEEDBACK_ROWS, len(said)))
        self.styles.height = fixed + len(grid)
        return fixed + len(grid)

    def show_cramped(
        self,
        run: Run,
        feedback: Feedback | None,
        picked: int | None,
        width: int,
        room: int,
        above: Sequence[Text],
    ) -> None:
        """In a very small window everything scrolls as one, above the answer."""
        notation = run.learner.notation
        prompt, grid, below, said = _content(run, feedback, picked, width, notation)
        lines = [*above, Text(), *prompt, *grid, *below, *said]
        self._fill(lines, [], bare=True)
        self.asking.fit(max(1, room - self._show_entry(run, notation)))
        self.feedback.fit(0)
        self.styles.height = room

    def _fill(self, asking: list[Text], feedback: list[Text], bare: bool) -> None:
        self.set_class(bare, "bare")
        self.asking.show(asking, len(asking))
        self.feedback.show(feedback)

    def _show_entry(self, run: Run, notation: Notation) -> int:
        task, part = run.task, run.part
        assert task and part
        wanted = part.ref is not None and not (task.grid and run.record.outcome(task.id))
        self._entry.display = wanted
        if wanted:
            line = Text.assemble(label(run.asking, notation), " = ")
            line.stylize("bold")
            if run.awaits_answer:
                line = Text.assemble(("▸ ", "bold cyan"), line)
            else:
                line = Text.assemble("  ", line, (notation.plain(run.page.answer_cell(part).text), "bold"))
            self._label.styles.width = line.cell_len
            self._label.show([line])
            self.box.display = run.awaits_answer
        return int(wanted)
