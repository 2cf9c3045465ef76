"""Trace a follow-through formula into a list of arithmetic instructions, for grading.js.

An instruction is ["input", label], ["number", value], or [operator, index, index], whose operands
are the results of earlier instructions. The last result is the formula's value.
"""

from collections.abc import Callable
from typing import Any

from mlr_helpers.teach.exercises.follow_through import Formula


def make_operator(symbol: str, is_reflected: bool = False) -> Callable[[Any, Any], Any]:
    return lambda a, b: Node(symbol, b, a) if is_reflected else Node(symbol, a, b)


class Node:
    """The result of an operation on an input, which records the operation instead of doing it."""

    __array_ufunc__ = None  # so that a NumPy number defers to the reflected operators
    __add__, __radd__ = make_operator("+"), make_operator("+", True)
    __sub__, __rsub__ = make_operator("-"), make_operator("-", True)
    __mul__, __rmul__ = make_operator("*"), make_operator("*", True)
    __truediv__, __rtruediv__ = make_operator("/"), make_operator("/", True)
    __lt__, __gt__ = make_operator("<"), make_operator("<", True)
    __pow__, __rpow__ = make_operator("**"), make_operator("**", True)

    def __init__(self, symbol: str, *operands: Any) -> None:
        self.symbol, self.operands = symbol, operands

    def __neg__(self) -> Node:
        return Node("-", 0, self)


class Inputs(dict[str, Node]):
    def __missing__(self, label: str) -> Node:
        return Node("input", label)


def trace_formula(formula: Formula) -> list[tuple]:
    """Return the instructions of `formula`, or none if it uses no input."""
    indices: dict[tuple, int] = {}

    def emit_instruction(node: Any) -> int:
        if not isinstance(node, Node):
            instruction: tuple = ("number", float(node))
        elif node.symbol == "input":
            instruction = ("input", *node.operands)
        else:
            instruction = (node.symbol, *map(emit_instruction, node.operands))
        return indices.setdefault(instruction, len(indices))

    if isinstance(result := formula(Inputs()), Node):
        emit_instruction(result)
    return list(indices)
