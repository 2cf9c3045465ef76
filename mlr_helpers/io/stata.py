"""Read a Stata file. Numbers stay numbers, unless every value of a variable has a label."""

import io
import re
import warnings
from collections import Counter
from typing import Any

import numpy as np
lazy import pandas as pd

from mlr_helpers.errors import FileFormatError, Location

from .delimited import open_text
from .source import RowSource

STATA_START = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")


def open_stata(name: str, content: bytes) -> RowSource:
    """Return the file as CSV text that holds the codes, with their labels in `value_labels`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about date formats and encodings
            reader: Any = pd.read_stata(io.BytesIO(content), iterator=True)
            data, labels = reader.read(convert_categoricals=False), reader.value_labels()
    except Exception as error:  # pandas raises arbitrary exception types on a damaged file
        cause = f"it cannot be opened as a Stata file ({error}). In Stata, export it as CSV."
        raise FileFormatError(cause, Location(name)) from error
    # pandas has no public access to a variable's display format or to the name of its labels.
    for column, display_format in zip(data, reader._fmtlist, strict=True):
        if re.match(r"%-?ty", display_format) and data[column].dtype.kind == "M":
            data[column] = data[column].dt.year
    floats = dict.fromkeys(data.select_dtypes("float32"), float)  # Stata also computes in float64
    source = open_text(name, data.astype(floats).to_csv(index=False).encode(), None, None, ",")
    label_names = zip(data, reader._lbllist, strict=True)
    source.value_labels = {column: labels[key] for column, key in label_names if key in labels}
    return source


def apply_value_labels(values: np.ndarray, labels: dict[float, str]) -> Any:
    """Return a Categorical in the order of the codes if each has a label, or else `values`."""
    codes, levels = pd.factorize(values, sort=True)
    if not len(levels) or not all(map(labels.get, levels)):
        return values
    counts = Counter(map(labels.get, levels))
    names = [f"{labels[c]} ({c:g})" if counts[labels[c]] > 1 else labels[c] for c in levels]
    return pd.Categorical.from_codes(codes, pd.Index(names))
