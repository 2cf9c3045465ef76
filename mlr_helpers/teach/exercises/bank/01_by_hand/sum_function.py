"""A function for any corrected sum."""

from collections.abc import Callable

import numpy as np

from mlr_helpers.derivation.mistakes import (
    CORRECTED_SUM_MISTAKES,
    HINTS,
)
from mlr_helpers.teach.exercises import Draw, Function, Part


def generate(draw: Draw) -> Part:
    def apply_to_columns(compute_sum: Callable[..., float]) -> Callable[..., float]:
        return lambda a, b: compute_sum(a @ b, a.sum(), b.sum(), len(a))

    a, b = np.round(draw.normal(7, 20, 5), 1), np.round(draw.normal(7, 50, 9), 1)
    cases = {
        "two ordinary columns": (a, b),
        "a column with itself": (a[:4], a[:4]),
        "a column that never changes": (np.full(7, float(draw.integer(2, 9))), b),
        "a table of one row": (a[:1], b[:1]),
    }
    question = Function(
        "function",
        "A function for any corrected sum",
        marks=2,
        cases=cases,
        key=lambda a, b: (a - a.mean()) @ (b - b.mean()),
        mistakes=[(HINTS[code], apply_to_columns(f)) for code, f in CORRECTED_SUM_MISTAKES.items()],
    )
    return Part([question])


# %% [markdown] question="function"
# All five corrected sums have one form. Without looking back at the lesson, write
# `compute_corrected_sum(A, B)`, which takes two columns of the same length and returns $\Sigma ab$.
# They come as NumPy arrays, on which `*`, `.sum()` and `len` work as they do in pandas. The check
# tries several pairs of columns, including some unusual ones.


# %% tags=["answer"]
def compute_corrected_sum(A, B):
    ### BEGIN SOLUTION
    return (A * B).sum() - A.sum() * B.sum() / len(A)
    ### END SOLUTION


sheet.check("function", compute_corrected_sum)

# %% [markdown] tags=["explanation"]
# A column that never changes has no deviations, so its corrected sum with any column is zero. The
# same goes for a single observation. The formula needs no special case for either.
