"""Step-by-step derivations of a regression in exact arithmetic, typeset for a notebook.

adapter                     the public functions, and the only module that needs pandas
problem, decimals           the input as fractions
matrices, distributions     linear algebra on lists; the F and t distributions
hand, normal, sums          the three methods, up to the coefficients
weighted                    the weighted normal equations
equation, inference         the steps that they share after that
expressions, numerals       the formatting of a calculation; `blocks` and `steps` render it
checking                    `check_values`, which uses `replay` on `formulas` and known `mistakes`
bounds                      its allowance for digits that no replay can know
given, labels, verdicts     its input and its output
"""

from pathlib import Path

lazy from .adapter import by_hand, derive_model, normal_equation, solve_from_sums

__all__ = ["by_hand", "derive_model", "list_portable_files", "normal_equation", "solve_from_sums"]


def list_portable_files() -> list[Path]:
    """Return the source files that need only the standard library of Python 3.14.

    The site's calculator runs them in the browser, as namespace packages.
    """
    directory = Path(__file__).parent
    files = {*directory.glob("*.py")} - {directory / "__init__.py", directory / "adapter.py"}
    return [directory.parent / "errors.py", directory.parent / "text.py", *sorted(files)]
