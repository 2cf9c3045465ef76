"""Make the dummy columns."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_function_part


def build_dummies(labels: np.ndarray, levels: object) -> np.ndarray:
    return (labels[:, None] == np.asarray(levels)).astype(int)


def generate(draw: Draw) -> Part:
    def sample_case(level_count: int, row_count: int) -> tuple[np.ndarray]:
        names = draw.shuffled(["ash", "beech", "elm", "larch", "oak", "pine"])[:level_count]
        labels = draw.shuffled(names + [draw.pick(names) for _ in range(row_count - level_count)])
        require(level_count == 2 or min(labels) < labels[0] < max(labels))
        return (np.array(labels),)

    cases = {
        "three levels": sample_case(3, 9),
        "five levels": sample_case(5, 12),
        "only two levels": sample_case(2, 6),
        "levels that each occur once": sample_case(4, 4),
    }
    mistakes = [
        (
            "There is a column for every level. Beside the ones, that is the dummy variable trap.",
            lambda labels: build_dummies(labels, np.unique(labels)),
        ),
        (
            "You left out the last level. The reference level is the first, in sorted order.",
            lambda labels: build_dummies(labels, np.unique(labels)[:-1]),
        ),
        (
            "Your levels are in the order in which they first appear. Sort them.",
            lambda labels: build_dummies(labels, list(dict.fromkeys(labels))[1:]),
        ),
        (
            "Your table is on its side. It needs a row for each label.",
            lambda labels: build_dummies(labels, np.unique(labels)[1:]).T,
        ),
    ]
    return build_function_part(
        "Make the dummy columns",
        cases,
        mistakes,
        key=lambda labels: build_dummies(labels, np.unique(labels)[1:]),
    )


# %% [markdown] question="function"
# Write `encode_dummies(labels)`, which takes a NumPy array of words with two or more levels. Return
# a table of zeros and ones, with a row for each label and a column for each level but the reference
# level. Put the levels in sorted order, and take the first as the reference level. `np.unique` will
# help.


# %% tags=["answer"]
def encode_dummies(labels):
    ### BEGIN SOLUTION
    levels = np.unique(labels)  # sorted, without duplicates
    return np.column_stack([labels == level for level in levels[1:]]).astype(int)
    ### END SOLUTION


sheet.check("function", encode_dummies)

# %% [markdown] tags=["explanation"]
# Each column asks one question: is this observation of that level? Those of the reference level
# answer no to all of them. With only two levels there is a single column, and its coefficient is
# the gap between the two.
