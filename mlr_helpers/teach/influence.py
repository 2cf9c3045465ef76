"""The observations that move a fit most, including those with no Cook's distance."""

import numpy as np
import pandas as pd

from mlr_helpers.regression.model import Model, check_model, has_unit_leverage, is_perfect_fit


def find_influential_observations(model: Model, count: int = 3) -> pd.DataFrame:
    """Return every observation of leverage 1, then the `count` with the largest Cook's distance.

    An observation of leverage 1, such as the only one of its level, determines a coefficient
    alone. Its Cook's distance is NaN, because the model cannot be fitted without it.

    Parameters
    ----------
    model : Model
    count : int, default 3

    Returns
    -------
    pandas.DataFrame
        The columns fitted, residual, leverage and Cook's distance, by row label. An exact fit
        has no Cook's distances to rank, and if n = p the table is empty.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> data = mlr.load("eight_points").assign(group=list("aaaaaaab"))
    >>> find_influential_observations(mlr.fit(data, "y", ["X1", "group"]), 1).round(2)
       fitted  residual  leverage  Cook's distance
    7  215.00      0.00      1.00              NaN
    1  148.13      6.87      0.35             0.23
    """
    check_model(model)
    leverage, distances = model.leverage.to_numpy(), model.cooks_distance.to_numpy()
    is_unit = has_unit_leverage(model)
    indices = np.flatnonzero(is_unit & (model.residual_df > 0))
    if model.residual_df and not is_perfect_fit(model):
        # Rounding makes equal distances tie, so that every platform lists the same observations.
        ranked = pd.Series(distances).dropna().round(12).nlargest(count)
        indices = np.append(indices, ranked.index)
    columns = {
        "fitted": model.fitted.to_numpy(),
        "residual": np.where(is_unit, 0, model.residuals),
        "leverage": leverage,
        "Cook's distance": distances,
    }
    return pd.DataFrame(columns, model.design.index).iloc[indices]


def explain_unit_leverage(model: Model) -> str:
    """Return why Cook's distance and the robust standard errors are undefined, or "" if none is.

    Parameters
    ----------
    model : Model

    Returns
    -------
    str
        Plain text that names the first observations of leverage 1. It is "" if n = p.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> data = mlr.load("eight_points").assign(group=list("aaaaaaab"))
    >>> explain_unit_leverage(mlr.fit(data, "y", ["X1", "group"])).split(". ")[0]
    'Leverage is 1 at row 7 (the only observation where group is b)'
    """
    check_model(model)
    indices = np.flatnonzero(has_unit_leverage(model))
    if not len(indices) or not model.residual_df:
        return ""
    names = [_describe_observation(model, index) for index in indices[:3].tolist()]
    if len(indices) > 3:
        names.append(f"and {len(indices) - 3:,} more")
    return (
        f"Leverage is 1 at {', '.join(names)}. Such an observation determines a coefficient alone: "
        "the fit passes through it whatever its response, so its residual is 0 and cannot reveal "
        "an error. Cook's distance and the robust (HC3) standard errors divide by 1 − leverage, "
        "so they are undefined (NaN). Merge a rare level with a similar one, or leave the "
        "observation out and say so."
    )


def _describe_observation(model: Model, index: int) -> str:
    design = model.design
    name = f"{design.index.name or 'row'} {design.index[index]}"
    for column, levels in design.levels.items():
        codes = design.values[column]
        if np.count_nonzero(codes == codes[index]) == 1:
            return f"{name} (the only observation where {column} is {levels[codes[index]]})"
    return name
