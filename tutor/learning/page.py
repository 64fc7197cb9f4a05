"""One step as a learner may see it: values that they have still to work out are hidden."""

from typing import TYPE_CHECKING, NamedTuple

from tutor.errors import TutorError
from tutor.learning.log import Outcome
from tutor.learning.record import Record
from tutor.lesson.block import Block, TableBlock
from tutor.lesson.datasets import MAIN
from tutor.lesson.placeholders import HIDDEN, fill
from tutor.lesson.task import Grid, Part, Task, is_column
from tutor.marking.verdict import Verdict
from tutor.stats.quantities import QUANTITIES
from tutor.stats.ref import Ref
from tutor.stats.rounding import show_number

if TYPE_CHECKING:
    from tutor.labs.lab import Lab
    from tutor.plots.plot import Plot

_ROWS_THAT_FIT_A_LINE = 12
_HIDDEN_NOTE = "*A ? stands for a value that you have still to work out, a few screens back.*"


class Cell(NamedTuple):
    """`state` is a verdict, "revealed" or "open" where the learner fills the cell in."""

    text: str
    state: str = ""
    part: Part | None = None


class Cells(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    footer: int = 0


class Page:
    def __init__(self, record: Record, index: int) -> None:
        self.record = record
        self.variant = record.variant
        self.index = index
        self.step = self.variant.lesson.steps[index]
        self._hid_a_value = False
        self._owed: dict[str, list[tuple[str, Ref]]] = {}
        self.task: Task | None = self.variant.task(self.step.question) if self.step.question else None
        blocks = (self.step.question, self.step.figure, *self.step.body)
        datasets = self.variant.lesson.datasets
        used = [block.dataset for block in blocks if isinstance(block, Block) and block.dataset in datasets]
        for dataset in used:
            record.fingerprint(dataset)
        self.dataset = next(iter(used or ([MAIN] if MAIN in datasets else datasets)), None)
        self.figure: Plot | Lab | None = self.step.figure.figure(self.variant) if self.step.figure else None

    def is_owed(self, dataset: str, ref: Ref) -> bool:
        """Whether an open question, here or earlier, asks for this value."""
        if dataset not in self._owed:
            questions = (step.question for step in self.variant.lesson.steps[: self.index + 1])
            self._owed[dataset] = [
                (question.id, asked)
                for question in questions
                if question and question.dataset == dataset
                for asked in self.variant.asked(question)
            ]
        owed = (id_ for id_, asked in self._owed[dataset] if asked == ref)
        return any(not self.record.is_earned(question_id, ref) for question_id in owed)

    def may_show(self, dataset: str, ref: Ref) -> bool:
        """The gate for every value on screen. What passes it may be used by name in the calculator."""
        sheet = self.record.sheet(dataset)
        if not sheet.knows(ref):
            if self.is_owed(dataset, ref):
                self._hid_a_value = True
                return False
            sheet.show(ref)
        return True

    def fill(self, text: str) -> str:
        return fill(text, self.variant, self.may_show)

    def body(self, hidden_note: bool = True) -> list[str | Cells]:
        self._hid_a_value = False
        items = [
            self.cells(item.grid(self.variant), item.dataset)
            if isinstance(item, TableBlock)
            else self.fill(item.text).strip("\n")
            for item in self.step.body
        ]
        return [*items, _HIDDEN_NOTE] if self._hid_a_value and hidden_note else items

    def value(self, dataset: str, ref: Ref) -> str:
        """The learner's own figure where they have one, since that is what they will carry on."""
        if not self.may_show(dataset, ref):
            return HIDDEN
        sheet = self.record.sheet(dataset)
        return sheet.known().get(ref) or show_number(self.variant.problem(dataset).value(ref))

    def cells(self, grid: Grid, dataset: str) -> Cells:
        def cell(content: str | Ref | Part) -> Cell:
            if isinstance(content, Part):
                return self.answer_cell(content)
            return Cell(self.value(dataset, content) if isinstance(content, Ref) else self.fill(content))

        rows = tuple(tuple(map(cell, row)) for row in grid.rows)
        return Cells(tuple(map(self.fill, grid.header)), rows, grid.footer)

    def answer_cell(self, part: Part) -> Cell:
        assert self.task
        record = self.record.part(self.task, part)
        if record.outcome or self.record.outcome(self.task.id):
            revealed = record.outcome != Outcome.CORRECT or record.answer is None
            state = record.answer.verdict if record.answer and not revealed else Outcome.REVEALED
            if part.ref:
                return Cell(self.value(self.task.dataset, part.ref), state, part)
            return Cell(self.fill(next(choice.text for choice in part.choices if choice.right)), state, part)
        if record.answer is None:
            return Cell("", "open", part)
        value = record.answer.value
        shown = show_number(value) if part.ref and value is not None else ""
        return Cell(shown, Verdict(record.answer.verdict), part)

    def inputs(self, part: Part) -> list[Ref]:
        """The single values that a part is worked out from."""
        assert self.task
        inputs = self.record.sheet(self.task.dataset).inputs(part.ref) if part.ref else []
        return [ref for ref in inputs if not is_column(ref)]

    def numbers(self, part: Part) -> list[list[str]]:
        """What the learner needs for this part, as lines of short items."""
        assert self.task
        task = self.task
        if not task.given and part.ref is None:
            return []
        problem, sheet = self.variant.problem(task.dataset), self.record.sheet(task.dataset)
        inputs = sheet.inputs(part.ref) if part.ref else []
        if task.given is not None:
            inputs = [*task.given, *(ref for ref in inputs if ref not in task.given and sheet.knows(ref))]
        on_grid = {
            c.ref if isinstance(c, Part) else c for row in (task.grid.rows if task.grid else ()) for c in row
        }
        singles = [ref for ref in inputs if not is_column(ref) and (ref not in on_grid or not ref.position)]
        lines = []
        if part.ref and Ref("x", position=1) not in on_grid and not self._shows_a_table(task.dataset):
            lines += self._data_lines(task, part.ref, [ref.name for ref in inputs if is_column(ref)], singles)
        items = []
        for ref in singles:
            try:
                items.append(f"{problem.label(ref)} = {self.value(task.dataset, ref)}")
            except TutorError:
                # Undefined on these data, so the answer comes by another route.
                continue
        return [*lines, items] if items else lines

    def _shows_a_table(self, dataset: str) -> bool:
        return any(isinstance(item, TableBlock) and item.dataset == dataset for item in self.step.body)

    def _data_lines(self, task: Task, ref: Ref, columns: list[str], singles: list[Ref]) -> list[list[str]]:
        sample, sheet = self.variant.problem(task.dataset).sample, self.record.sheet(task.dataset)
        if any(
            cell.position
            for row in (task.grid.rows if task.grid else ())
            for cell in row
            if isinstance(cell, Ref)
        ):
            return []
        if QUANTITIES[ref.name].per_row and ref.position:
            pair = (Ref(name, position=ref.position) for name in "xy")
            return [
                [f"`{cell.name}` = {self.value(task.dataset, cell)}" for cell in pair if cell not in singles]
            ]
        from_data = not singles or QUANTITIES[ref.name].per_row or all(s.name == "n" for s in singles)
        if sample.n > _ROWS_THAT_FIT_A_LINE or not (columns or from_data or task.given == ()):
            return []
        positions = range(1, sample.n + 1)
        worked = [name for name in columns if all(sheet.knows(Ref(name, position=p)) for p in positions)]
        rows = [
            [
                f"`{QUANTITIES[name].symbol}`:",
                *(self.value(task.dataset, Ref(name, position=p)) for p in positions),
            ]
            for name in (worked if worked and worked == columns else ("x", "y"))
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            [" ".join(text.rjust(width) for text, width in zip(row, widths, strict=True))] for row in rows
        ]
