"""A test: what it is about, the null value, the tail and the level."""

from typing import NamedTuple

from tutor.errors import TutorError
from tutor.problem.ref import Ref

# The estimate's standard error, the statistic, its critical value, its p-value and its degrees of freedom.
_TESTS = {
    **{c: (f"se_{c}", f"t_{c}", "t_crit", f"p_{c}", "df") for c in ("b", "a", "dyhat", "marginal",
    "combination")},
    "r": (None, "t_r", "t_crit", "p_r", "df"),
    "ybar": ("se_ybar", "t_ybar", "t_crit_ybar", "p_ybar", "df_ybar"),
    "F": (None, "F", "F_crit", "p_F", "df"),
    "F_partial": (None, "F_partial", "F_partial_crit", "p_F_partial", "df"),
    "BP": (None, "BP", "BP_crit", "p_BP", "k"),
}  # fmt: skip


class Hypothesis(NamedTuple):
    """`term` is a reference such as `b#2`. Without `alpha`, the problem's own level is used."""

    term: str = "b"
    null: float = 0
    tail: str | None = None
    alpha: float | None = None

    @property
    def estimate(self) -> Ref:
        ref = Ref.parse(self.term)
        if ref.name not in _TESTS:
            raise TutorError(f"There is no test of {ref.name[:40]}. Test one of: {', '.join(_TESTS)}.")
        return ref

    @property
    def statistic(self) -> Ref:
        return self._own(1).with_options(null=self.null or None)

    @property
    def critical(self) -> Ref:
        return self._shared(2).with_options(tail=self._tail, alpha=self.alpha)

    @property
    def p_value(self) -> Ref:
        return self._own(3).with_options(null=self.null or None, tail=self._tail)

    @property
    def df(self) -> Ref:
        return self._shared(4).with_options(reduced=None)

    @property
    def _tail(self) -> str | None:
        if self.tail in ("less", "greater") and not self._own(1).name.startswith("t_"):
            raise TutorError(f"The {self.estimate.name} test has no choice of tail.")
        return None if self.tail == "two" else self.tail

    def _own(self, part: int) -> Ref:
        return self.estimate._replace(name=str(_TESTS[self.estimate.name][part]))

    def _shared(self, part: int) -> Ref:
        """A part that is the same for every term of the model."""
        options = tuple(each for each in self.estimate.options if each[0] in ("model", "reduced"))
        return Ref(self._own(part).name, options=options)
