"""Generate each student's variant: the same on every machine, and in every later release.

A part generator samples data and returns questions about it. Each has its own random stream, named
by its seed key, so adding one does not change the others' numbers.
"""

import hmac
import random
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat, starmap
from statistics import NormalDist
from typing import Any

import numpy as np
lazy import pandas as pd

from mlr_helpers.errors import InvalidArgumentError, LimitError

from .questions import Lettered, Question

DEFAULT_SEED = "0"
PRACTICE = "practice"  # the variant in the self-study notebooks
MAX_ATTEMPTS = 2000

type PartGenerator = Callable[[Draw], Part]


def derive_variant_id(seed: str, lesson: str, student_id: str) -> str:
    """Return a one-way digest of the arguments, which a notebook stores instead of `seed`."""
    key = seed.encode(errors="surrogateescape")  # the bytes as typed, in an ASCII locale too
    message = f"{lesson}/{student_id}".encode(errors="surrogatepass")
    return hmac.digest(key, message, "sha256").hex()[:16]


def derive_class_key(seed: str, lesson: str) -> str:
    """Return the one-way digest that a class handout stores instead of `seed`."""
    return derive_variant_id(seed, "class", lesson)


def derive_class_variant_id(class_key: str, lesson: str, typed_id: str) -> str:
    """Return the variant of a student who types `typed_id` in a class handout."""
    return derive_variant_id(class_key, lesson, normalize_student_id(typed_id))


def normalize_student_id(student_id: str) -> str:
    """Remove case, spaces, invisible characters and width. This seeds data: never change it."""
    text = unicodedata.normalize("NFKC", student_id).casefold()
    return "".join(filter(str.isprintable, "".join(text.split())))


class Draw:
    """A random number generator whose output is the same on every machine and version.

    It uses only `random.Random.random`, whose sequence Python guarantees. The other methods of
    `Random`, and NumPy's `Generator`, may change between versions.

    Parameters
    ----------
    stream : str
        The seed. A part generator receives a `Draw` seeded with "<variant>/<seed key>".

    Attributes
    ----------
    is_practice : bool
        Whether this is the variant in the self-study notebooks.

    Examples
    --------
    >>> Draw("example").integer(1, 100) == Draw("example").integer(1, 100)
    True
    >>> Draw("practice/example").is_practice
    True
    """

    def __init__(self, stream: str) -> None:
        generator = random.Random()
        generator.seed(stream, version=2)
        self.unit = generator.random
        self.is_practice = stream.startswith(f"{PRACTICE}/")

    def integer(self, low: int, high: int) -> int:
        """Return a uniformly distributed integer.

        Parameters
        ----------
        low, high : int
            The bounds, both inclusive.

        Examples
        --------
        >>> Draw("example").integer(20, 60)
        53
        """
        return low + int(self.unit() * (high - low + 1))

    def integers(self, count: int, low: int, high: int) -> np.ndarray:
        """Return an array of uniformly distributed integers.

        Parameters
        ----------
        count : int
            The length of the array.
        low, high : int
            The bounds, both inclusive.

        Examples
        --------
        >>> Draw("example").integers(4, 1, 6).tolist()
        [5, 2, 5, 4]
        """
        unit, width = self.unit, high - low + 1  # `integer`, inlined: grading's hottest loop
        return np.array([low + int(unit() * width) for _ in range(count)], dtype=np.int64)

    def decimal(self, low: float, high: float, places: int) -> float:
        """Return a uniformly distributed decimal number.

        Parameters
        ----------
        low, high : float
            The bounds, both inclusive.
        places : int
            The number of decimal places.

        Examples
        --------
        >>> Draw("example").decimal(20, 60, places=1)
        52.7
        """
        scale = 10**places
        return self.integer(round(low * scale), round(high * scale)) / scale

    def normal(self, count: int, mean: float = 0, sd: float = 1) -> np.ndarray:
        """Return an array of normally distributed values, rounded to 6 decimal places.

        Parameters
        ----------
        count : int
            The length of the array.
        mean, sd : float, default 0 and 1
            The mean and standard deviation of the distribution.

        Examples
        --------
        >>> Draw("example").normal(2, mean=50, sd=10).tolist()
        [58.991207, 41.676262]
        """
        values = map(NormalDist(mean, sd).inv_cdf, starmap(self.unit, repeat((), count)))
        # Rounded, because the last bit of a logarithm differs between machines.
        return np.fromiter(values, float, count).round(6)

    def pick[T](self, items: Sequence[T]) -> T:
        """Return one item, chosen uniformly.

        Parameters
        ----------
        items : sequence
            The candidates.

        Examples
        --------
        >>> Draw("example").pick(["ash", "elm", "oak"])
        'oak'
        """
        return items[self.integer(0, len(items) - 1)]

    def shuffled[T](self, items: Iterable[T]) -> list[T]:
        """Return a new list of the items in random order.

        Parameters
        ----------
        items : iterable
            The items, which are not modified.

        Examples
        --------
        >>> Draw("example").shuffled(range(5))
        [4, 1, 3, 2, 0]
        """
        return sorted(items, key=lambda _: self.unit())

    def rows(self, table: pd.DataFrame, count: int) -> pd.DataFrame:
        """Return a random subset of a table's rows, in their order, indexed from 0.

        Parameters
        ----------
        table : DataFrame
            The table, which is not modified.
        count : int
            The number of rows, which are sampled without replacement.

        Examples
        --------
        >>> Draw("example").rows(pd.DataFrame({"x": range(100)}), 3)["x"].tolist()
        [20, 79, 81]
        """
        if count > len(table):
            raise InvalidArgumentError(f"count is {count}, but the table has {len(table)} rows.")
        indices: set[int] = set()
        while len(indices) < count:
            indices.add(self.integer(0, len(table) - 1))
        sample = table.take(sorted(indices))
        sample.index = pd.RangeIndex(count)  # reset_index would copy the table again
        return sample


@dataclass
class Part:
    """Questions, and the data that they are about.

    Parameters
    ----------
    questions : sequence of Question
        The questions, in the order in which the notebook asks them.
    tables : dict, optional
        For each name passed to `Sheet.table`, a dict of columns or a DataFrame.
    givens : dict, optional
        For each name passed to `Sheet.given`, a dict of scalars.
    files : dict, optional
        For each name passed to `Sheet.file`, the file's text.

    Examples
    --------
    >>> from mlr_helpers.teach.exercises.questions import Numbers
    >>> question = Numbers("residual", "One residual", marks=1, key={"e": 2.5}, decimals=1)
    >>> part = Part([question], givens={"day": {"y": 40, "fitted": 37.5}})
    >>> part.givens["day"]["fitted"]
    37.5
    """

    questions: Sequence[Question]
    tables: dict[str, Any] = field(default_factory=dict)
    givens: dict[str, dict[str, Any]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)


class RejectedSampleError(Exception):
    """The sampled data failed a `require` condition."""


def require(*conditions: object) -> None:
    """Reject the sampled data unless all `conditions` are true, so that the part is resampled.

    Parameters
    ----------
    *conditions : bool
        What the data must satisfy to make a good question.

    Examples
    --------
    >>> def generate_even_part(draw):
    ...     n = draw.integer(1, 100)
    ...     require(n % 2 == 0, n > 90)
    ...     return Part([], givens={"sample": {"n": n}})
    >>> generate_part(generate_even_part, "practice", "generate_even_part").givens
    {'sample': {'n': 92}}
    """
    if not all(conditions):
        raise RejectedSampleError


def generate_part(generate: PartGenerator, variant: str, seed_key: str) -> Part:
    """Run `generate` until its sample is accepted, and shuffle the questions' options."""
    draw = Draw(f"{variant}/{seed_key}")
    for _ in range(MAX_ATTEMPTS):
        try:
            if not isinstance(part := generate(draw), Part):
                raise InvalidArgumentError("`generate` must return a Part.")
            require(all(question.is_well_posed() for question in part.questions))
        except RejectedSampleError:
            continue
        for question in part.questions:
            if isinstance(question, Lettered):
                shuffle = Draw(f"{variant}/choices/{question.name}").shuffled
                question.order = shuffle(question.list_statements())
        return part
    raise LimitError(
        f"The part {seed_key!r} found no suitable numbers. Check its conditions, that its key is "
        "finite, and that each mistake leads to a different answer.",
        code="no_valid_sample",
    )
