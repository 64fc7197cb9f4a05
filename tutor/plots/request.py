"""What a kind of plot is asked to show."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tutor.stats.problem import Problem


class Request(NamedTuple):
    problem: "Problem"
    show: frozenset[str]
    of: str
    at: float | None
    statistic: float | None
