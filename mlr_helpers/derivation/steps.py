"""The return value of `by_hand`, `normal_equation` and `solve_from_sums`."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mlr_helpers.errors import InvalidArgumentError

from .blocks import Block, render_paragraph
from .checking import check_values
from .formulas import FormulaSet
from .labels import Quantity, list_quantities
from .problem import ExactProblem
from .verdicts import CheckResult


def render_step(number: int, title: str, blocks: list[Block]) -> Block:
    """Render `blocks` under a numbered heading."""
    heading = f"Step {number}. {title}"
    return join_blocks([Block(f"#### {heading}", render_paragraph(heading).text), *blocks])


def join_blocks(blocks: list[Block]) -> Block:
    return Block(*map("\n\n".join, zip(*blocks, strict=True)))


@dataclass(frozen=True, repr=False, eq=False)
class Steps:
    """Rendered steps, displayed as Markdown in a notebook and as plain text elsewhere."""

    steps: list[Block]

    def _repr_markdown_(self) -> str:
        return join_blocks(self.steps).markdown

    def __repr__(self) -> str:
        return join_blocks(self.steps).text


@dataclass(frozen=True, repr=False, eq=False)
class Derivation(Steps):
    """All the steps of a derivation, with its exact results.

    Attributes
    ----------
    coefficients : pandas.Series
        A Fraction for each term.
    prediction : Fraction or None
        The prediction for `at`, if that was given.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> derivation = mlr.by_hand({"y": [1, 2, 4], "x": [1, 2, 3]}, "y", ["x"], at={"x": 4})
    >>> derivation.coefficients["x"], derivation.prediction
    (Fraction(3, 2), Fraction(16, 3))
    """

    coefficients: Any  # a dict, until `adapter` converts it
    prediction: Fraction | None
    problem: ExactProblem
    build_formulas: Callable[[ExactProblem], FormulaSet]

    def check_values(self, **values: Any) -> CheckResult:
        """Find the first error in your own values, and its cause. Rounding is not an error.

        Parameters
        ----------
        **values : number, str, Fraction or array_like
            Any of the intermediate values, such as s1y, D, b1, xtx, rss, se_b1 or F. With no
            argument, the result lists the names. A float loses trailing zeros, so give 2.50 as
            "2.50". A Fraction or "7/3" must be exact. None is skipped.

        Returns
        -------
        CheckResult
            It has `first_error`, `mistake`, `hint`, `correct`, `rounded`, `follows` and `wrong`.

        Examples
        --------
        >>> import mlr_helpers as mlr
        >>> derivation = mlr.by_hand(mlr.load("eight_points"), "y", ["X1", "X2"])
        >>> result = derivation.check_values(s11=263.875, s1y=1152.5, b1=2.975)
        >>> result.first_error, result.follows
        ('s1y', ['b1'])
        >>> derivation.check_values(b1=3.148, b2=-1.656, b0=-6.8775).rounded
        ['b0']
        """
        return check_values(self.problem, self.build_formulas, values)

    def list_quantities(self) -> list[Quantity]:
        """Return the name, label, group and shape of each value that `check_values` accepts.

        Examples
        --------
        >>> import mlr_helpers as mlr
        >>> mlr.by_hand(mlr.load("eight_points"), "y", ["X1"]).list_quantities()[1]
        Quantity(name='sum_y', label='Σy', group='Sums and means', shape=())
        """
        return list_quantities(self.build_formulas(self.problem))

    def step(self, number: int, *more: int) -> Steps:
        """Select steps to display.

        Parameters
        ----------
        number, *more : int
            Step numbers, starting at 1.

        Returns
        -------
        Steps
            Typeset in a notebook, and plain text under `print`.

        Examples
        --------
        >>> import mlr_helpers as mlr
        >>> mlr.by_hand(mlr.load("eight_points"), "y", ["X1"]).step(3)
        Step 3. The means
        <BLANKLINE>
            ȳ = Σy/n = 1452/8 = 181.5
        <BLANKLINE>
            mean(X1) = ΣX1/n = 555/8 = 69.375
        """
        by_number, requested = dict(enumerate(self.steps, 1)), (number, *more)
        if unknown := [key for key in requested if key not in list(by_number)]:
            cause = f"There is no step {unknown[0]!r}: the steps are 1 to {len(by_number)}."
            hint = " Give at={...} to add the prediction." if self.prediction is None else ""
            raise InvalidArgumentError(cause + hint)
        return Steps([by_number[key] for key in requested])
