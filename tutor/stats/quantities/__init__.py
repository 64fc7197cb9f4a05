"""Every named quantity, defined once. The key, marking, hints and worked solutions all derive from these."""

from collections.abc import Mapping

from tutor.errors import TutorError
from tutor.stats.quantities import anova, describing, deviations, line, prediction, residuals, spread, testing
from tutor.stats.quantities.definition import Quantity
from tutor.text import nearest, printable

__all__ = ["QUANTITIES", "TOPICS", "Quantity", "quantity_named"]

TOPICS: Mapping[str, tuple[Quantity, ...]] = {
    "Describing the data": describing.DEFINED,
    "Deviations and sums": deviations.DEFINED,
    "The line": line.DEFINED,
    "Residuals": residuals.DEFINED,
    "Standard errors": spread.DEFINED,
    "Tests and intervals": testing.DEFINED,
    "ANOVA and fit": anova.DEFINED,
    "Prediction": prediction.DEFINED,
}
QUANTITIES: Mapping[str, Quantity] = {each.name: each for topic in TOPICS.values() for each in topic}


def quantity_named(name: str) -> Quantity:
    """A listed quantity, or the bracketed sub-step of a formula."""
    if name in QUANTITIES:
        return QUANTITIES[name]
    if name == "at":
        return Quantity(name, "x", "", "", at="x", unrounded=True)
    if name.startswith("["):
        return Quantity(name, name, "", "", (name[1:-1],), per_regressor=True, at="x")
    advice = nearest(name, QUANTITIES) or " See docs/quantities.md."
    raise TutorError(f"There is no quantity '{printable(name[:40])}'.{advice}")
