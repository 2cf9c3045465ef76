"""Expression trees that are both evaluated and typeset, so that a line always matches its value."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from . import numerals
from .blocks import Block, render_equation_chain, render_formula, render_paragraph
from .numerals import DIGITS, MAX_DIGITS, format_exact, format_rational, is_exact

NUMBER, ELLIPSIS = "number", "ellipsis"  # an ellipsis holds the sum of the terms that it omits
ROOT = "root"
GUARD_DIGITS = 2  # that an intermediate result may have beyond those of its operands
MAX_SUM_WIDTH = 64  # characters of a sum before it is abbreviated
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
PLAIN_FRACTION = re.compile(r"^\\frac\{([\d.]+)\}\{([\d.]+)\}$")
CANCELLATION_NOTE = (
    "The parts of that formula cancel in more digits than fit on a line, so only its result "
    "is shown."
)


@dataclass(frozen=True)
class Expression:
    """A number, or an operation on `operands`. A product with a single operand is its square."""

    value: Fraction
    kind: str = NUMBER
    operands: tuple[Expression, ...] = ()

    def __add__(self, other: Expression) -> Expression:
        return Expression(self.value + other.value, "+", (self, other))

    def __sub__(self, other: Expression) -> Expression:
        return Expression(self.value - other.value, "-", (self, other))

    def __mul__(self, other: Expression) -> Expression:
        operands = (self,) if other is self else (self, other)
        return Expression(self.value * other.value, "*", operands)

    def __truediv__(self, other: Expression) -> Expression:
        return Expression(self.value / other.value, "/", (self, other))

    def compute_root(self) -> Expression:
        return Expression(numerals.compute_square_root(self.value), ROOT, (self,))

    @property
    def result(self) -> Expression:
        """The value as a leaf node, for use in a later formula."""
        return Expression(self.value)

    @property
    def is_plain_sum(self) -> bool:
        return all(node.kind in ("+", "-", NUMBER, ELLIPSIS) for node in self.iter_nodes())

    def iter_nodes(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.iter_nodes()

    def round_operands(self, digits: int) -> Expression:
        """Return the same calculation on the numbers as displayed with `digits` digits."""
        if self.kind == NUMBER:
            return Expression(numerals.to_displayed_fraction(self.value, digits))
        operands = [operand.round_operands(digits) for operand in self.operands]
        return self.replace_operands(operands) if operands else self

    def replace_operands(self, operands: list[Expression]) -> Expression:
        if self.kind == ROOT:
            return operands[0].compute_root()
        return OPERATIONS[self.kind](operands[0], operands[-1])

    def shorten_results(self, digits: int, inputs: set[Expression]) -> Expression:
        """Round each long number that is not in `inputs`: rounded factors do not justify it."""
        if self.operands:
            operands = [operand.shorten_results(digits, inputs) for operand in self.operands]
            return self.replace_operands(operands)
        is_short = numerals.round_significant(self.value, digits + GUARD_DIGITS) == self.value
        if self.kind == ELLIPSIS or self in inputs or is_short or not is_exact(self.value):
            return self
        integer_digits = len(str(int(abs(self.value))))  # padding zeros would look significant
        rounded = numerals.round_significant(self.value, max(digits + 1, integer_digits))
        return Expression(Fraction(rounded))

    def evaluate_stage(self) -> Expression:
        """Return the next stage of a hand calculation: evaluate the products, or else the sums."""
        if self.kind == ROOT and self.operands[0].operands:
            return self.operands[0].evaluate_stage().compute_root()
        if self.is_plain_sum or not any(node.kind in "+-" for node in self.iter_nodes()):
            return self if self.kind == ELLIPSIS else self.result
        left, right = (
            operand if self.kind in "+-" and operand.is_plain_sum else operand.evaluate_stage()
            for operand in self.operands
        )
        return OPERATIONS[self.kind](left, right)

    def format_tex(self, digits: int | None = DIGITS) -> str:
        """Return TeX with numbers of `digits` digits, or exact fractions if `digits` is None."""
        if self.kind == ELLIPSIS:
            return r"\cdots"
        if self.kind == NUMBER:
            return format_rational(self.value, digits) if digits else format_exact(self.value)
        left, right = self.operands[0].format_tex(digits), self.operands[-1].format_tex(digits)
        if self.kind == ROOT:
            return rf"\sqrt{{{left}}}"
        if self.kind == "/":
            if all(operand.kind == "/" for operand in self.operands):  # stacked, they would be tiny
                left, right = (PLAIN_FRACTION.sub(r"\1/\2", tex) for tex in (left, right))
            return rf"\frac{{{left}}}{{{right}}}"
        if len(self.operands) == 1:
            return f"{left}^2" if left.replace(".", "").isdigit() else f"({left})^2"
        if self.kind == "*":
            left, right = (
                f"({tex})" if tex[0] == "-" or "10^" in tex or factor.kind in "+-" else tex
                for tex, factor in zip((left, right), self.operands, strict=True)
            )
            return rf"{left} \times {right}"
        return f"{left} {self.kind} " + (f"({right})" if right[0] == "-" else right)


def build_dot_product(left: Iterable[Fraction], right: Iterable[Fraction]) -> Expression:
    return build_sum([Expression(u) * Expression(v) for u, v in zip(left, right, strict=True)])


def build_sum(terms: Sequence[Expression], min_visible: int = 3) -> Expression:
    """Return the sum of `terms`, with an ellipsis for the middle terms that exceed one line."""
    head_count, width = 0, len(terms[-1].format_tex())
    for term in terms[:-1]:
        width += len(term.format_tex().replace(r"\times", "×")) + 1
        if width > MAX_SUM_WIDTH and head_count >= min_visible - 1:
            break
        head_count += 1
    if len(omitted := terms[head_count:-1]) > 1:
        ellipsis = Expression(sum((term.value for term in omitted), Fraction(0)), ELLIPSIS)
        terms = [*terms[:head_count], ellipsis, terms[-1]]
    return reduce(operator.add, terms)


def render_derivation(
    definition: str, expression: Expression, show_exact: bool = True
) -> list[Block]:
    """Render `definition` ("name" or "name = formula"), the substituted numbers and the result.

    With `show_exact`, a result computed from rounded operands is repeated as a fraction.
    """
    value, stages = expression.value, list_evaluation_stages(expression)
    exact = all(is_stage_exact for is_stage_exact, _ in stages)
    if not exact and stages[0][0] and ends_in_short_fraction(expression):
        stages, exact = [stages[0], (True, expression.evaluate_stage().format_tex(None))], True
    if exact and not is_exact(value) and numerals.has_short_fraction(value):
        fraction_stage = True, format_exact(value)
        stages += [fraction_stage] * (fraction_stage not in stages[-1:])
    chain = [*stages, (exact and is_exact(value), format_rational(value))]
    links = [f"{numerals.get_relation_symbol(is_equal)} {tex}" for is_equal, tex in chain]
    blocks = [render_equation_chain(definition, links)]
    if not stages and expression.operands:
        blocks.append(render_paragraph(CANCELLATION_NOTE))
    if show_exact and not exact and numerals.has_exact_form(value):
        name = definition.split(" = ")[0]
        blocks.append(render_formula(rf"{name} = {format_exact(value)} \quad \text{{exactly}}"))
    return blocks


def ends_in_short_fraction(expression: Expression) -> bool:
    """Detect A − B/n, where n = 3 or 7 gives a repeating decimal but a short fraction."""
    last = expression.operands[-1]
    values = last.value, expression.value
    return last.kind == "/" and all(map(numerals.has_short_fraction, values))


def list_evaluation_stages(expression: Expression) -> list[tuple[bool, str]]:
    """Return (is exact, TeX) for each stage of the calculation.

    Rounded operands get the fewest digits that reproduce the displayed result. No precision
    reproduces an exact zero, so exact fractions are the fallback.
    """
    for digits in range(DIGITS, MAX_DIGITS + 1):
        stages, current, exact = [], expression, True
        while current.operands:
            rounded = current.round_operands(digits)
            if not numerals.matches_displayed_digits(rounded.value, expression.value):
                break
            exact = exact and rounded == current
            stages.append((exact, current.format_tex(digits)))
            current = rounded.evaluate_stage()
            if not exact:
                current = current.shorten_results(digits, set(rounded.iter_nodes()))
        else:
            return stages
    numbers = (node.value for node in expression.iter_nodes() if node.kind == NUMBER)
    has_fractions = all(map(numerals.has_exact_form, numbers))
    return [(True, expression.format_tex(None))] if has_fractions else []
