"""Random data for the questions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..variants import Draw


def round_to_int(values: Any) -> np.ndarray:
    return np.round(values).astype(np.int64)


def sample_zero_sum_integers(draw: Draw, count: int, max_magnitude: int) -> np.ndarray:
    """Return `count` integers that sum to zero, so that a column's mean is an integer."""
    while True:
        values = draw.integers(count, -max_magnitude, max_magnitude)
        if values.sum() == 0 and values.any():
            return values


def sample_predictors(draw: Draw, n: int, k: int) -> np.ndarray:
    """Return an (n, k) array of predictors, correlated through a common component."""
    common = draw.normal(n, 0, 2)
    columns = [common + draw.normal(n, draw.integer(5, 20), 3) for _ in range(k)]
    return np.round(np.column_stack(columns), 1)


def sample_regression_data(draw: Draw, n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (n, k) predictors, without an intercept column, and a y that depends on them."""
    table = sample_predictors(draw, n, k)
    y = sum(draw.pick([-2, -1, 2, 3]) * column for column in table.T)
    return table, np.round(y + draw.normal(n, 30, 4), 1)


def shuffle_panels(draw: Draw, panels: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, int]]:
    """Return `panels` as shuffled columns, "Panel 1" onwards, and each name's panel number."""
    numbers = {name: number for number, name in enumerate(draw.shuffled(panels), start=1)}
    return {f"Panel {number}": panels[name] for name, number in numbers.items()}, numbers
