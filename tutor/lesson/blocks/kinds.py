"""Each block's name in a lesson file."""

from tutor.lesson.block import Block
from tutor.lesson.blocks.figures import LabBlock, PlotBlock
from tutor.lesson.blocks.five_steps import FiveSteps
from tutor.lesson.blocks.question import Question
from tutor.lesson.blocks.tables import DataTable, Worksheet

BLOCKS: dict[str, type[Block]] = {
    "plot": PlotBlock,
    "lab": LabBlock,
    "table": DataTable,
    "question": Question,
    "worksheet": Worksheet,
    "test": FiveSteps,
}
