"""A formula as it is written on paper, in symbols or with numbers put in."""

import ast
from collections.abc import Mapping
from functools import cache

from tutor.stats.quantities import quantity_named

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_TEMPLATES = {
    "abs": "|{}|",
    "count": "number of rows",
    "min": "min {}",
    "max": "max {}",
    "percentile": "percentile of {}",
    "t_critical": "t table({}, {})",
    "f_critical": "F table({}, {}, {})",
    "t_p_value": "two tails of t({1}) beyond {0}",
    "f_p_value": "tail of F({1}, {2}) beyond {0}",
}


@cache
def _tree(formula: str) -> ast.expr:
    return ast.parse(formula.rpartition(": ")[2].replace("^", "**"), mode="eval").body


def written(formula: str, numbers: Mapping[str, str] | None = None) -> str:
    """The formula in symbols. `numbers` replaces names, or a sum such as "sum(dx2)", with other text."""
    return _Writer(numbers or {}).write(_tree(formula))[0]


def equation(symbol: str, formula: str | None) -> str:
    right = written(formula) if formula else symbol
    return symbol if right == symbol else f"{symbol} = {right}"


def _binding(text: str) -> int:
    """How tightly a symbol or number holds together."""
    outside, depth = "", 0
    for character in text:
        depth += character == "("
        outside += "" if depth else character
        depth -= character == ")"
    if " − " in outside or " + " in outside or outside.startswith("−"):
        return _SUM
    if outside.startswith("Σ") or not outside or ("e" in outside and outside[0].isdigit()):
        return _PRODUCT
    return _POWER if outside.endswith(("²", "*")) else _ATOM


class _Writer:
    def __init__(self, numbers: Mapping[str, str]) -> None:
        self.numbers = numbers

    def write(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(number):
                return str(number), _ATOM
            case ast.Name(name):
                text = self.numbers.get(name) or quantity_named(name).symbol
                return text, _binding(text)
            case ast.List([step]):
                return self.write(step)
            case ast.UnaryOp(_, operand):
                return "−" + self.at_least(operand, _PRODUCT), _SUM
            case ast.BinOp(left, ast.Pow()):
                return self.at_least(left, _ATOM) + "²", _POWER
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                sign = "+" if isinstance(op, ast.Add) else "−"
                return f"{self.write(left)[0]} {sign} {self.at_least(right, _PRODUCT)}", _SUM
            case ast.BinOp(left, ast.Mult(), right):
                sign = " × " if self.numbers else "·"
                return self.at_least(left, _PRODUCT) + sign + self.at_least(right, _PRODUCT), _PRODUCT
            case ast.BinOp(left, _, right):
                below, binding = self.write(right)
                bare = binding > _PRODUCT or (isinstance(right, ast.Name) and below.startswith("Σ"))
                return f"{self.at_least(left, _PRODUCT)} / {below if bare else f'({below})'}", _PRODUCT
            case ast.Call() if text := self.numbers.get(ast.unparse(node), ""):
                return text, _binding(text)
            case ast.Call(ast.Name("sum"), [column]):
                return "Σ" + self.at_least(column, _PRODUCT), _PRODUCT
            case ast.Call(ast.Name("sqrt"), [inside]):
                return "√" + self.at_least(inside, _ATOM), _POWER
            case ast.Call(ast.Name(function), arguments):
                texts = [self.write(argument)[0] for argument in arguments]
                return _TEMPLATES.get(function, function + "({})").format(*texts), _ATOM
        raise ValueError(ast.unparse(node))

    def at_least(self, node: ast.expr, binding: int) -> str:
        text, own = self.write(node)
        return text if own >= binding else f"({text})"
