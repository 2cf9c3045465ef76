"""Search for the way in which a learner worked a value from their earlier values.

A `Replay` evaluates the formulas in floats, and makes a choice wherever learners differ: which
route to take, which values to round, to how many digits, and whether to use a value as written or
with the digits left in the calculator. Each option has a cost, which is higher if it is rarer.
`iter_replays` is a best-first search over those choices.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from .decimals import iter_entries, map_entries, replace_entries
from .formulas import Formula, Formulas, FormulaSet, Values
from .given import Given, GivenNumber, Index

TERM = "term"  # the name of every unnamed intermediate result
COMMON, UNCOMMON, RARE = 1, 2, 4  # the cost of an option
PRECISION_COSTS = {
    0: 0,
    1: 1,
    2: 1,
    3: 3,
    4: 3,
    -1: 5,
    -2: 5,
    -3: 6,
}  # by digits beyond those given
OFTEN_ROUNDED = {"b#", "b0", "mean#", "inverse", "theta", "c#", "s", "se#", "r#", "fitted"}  # kinds
TIE_TOLERANCE = 1e-6  # in units of the last digit
MIN_DECIMALS, MIN_DIGITS = 2, 3

type Entries = dict[Index, float]


class Precision(NamedTuple):
    """A rounding rule, which keeps at least `decimals` decimals and `digits` significant digits."""

    decimals: int | None = None
    digits: int | None = None

    def count_decimals(self, value: float) -> int:
        if self.digits is None or not value:
            return self.decimals or 0
        decimals = self.digits - 1 - math.floor(math.log10(abs(value)))
        return decimals if self.decimals is None else max(decimals, self.decimals)


def rank_precisions(givens: Iterable[Given]) -> dict[Precision | None, float]:
    """Return the cost of each precision, judged by the digits given. None is no rounding."""
    numbers = [x for given in givens for x in given.values() if x.unit and x.value % 1]
    decimal_counts = Counter(len(str(x.unit.denominator)) - 1 for x in numbers)
    digit_counts = Counter(x.digit_count for x in numbers)
    # A float loses trailing zeros, so a tie goes to the greater count.
    decimals = max(decimal_counts, key=lambda d: (decimal_counts[d], d), default=0)
    decimals = max(decimals, MIN_DECIMALS)
    digits = max(digit_counts, key=lambda d: (digit_counts[d], d), default=MIN_DIGITS)
    is_by_digits = digit_counts[digits] > decimal_counts[decimals]
    costs: dict[Precision | None, float] = {None: 0}
    for extra, cost in PRECISION_COSTS.items():
        if decimals + extra > 0:
            costs[Precision(decimals + extra)] = cost + RARE * is_by_digits
        if is_by_digits and digits + extra >= MIN_DIGITS:
            costs[Precision(0, digits + extra)] = cost
            costs[Precision(None, digits + extra)] = cost + COMMON
    costs.setdefault(Precision(0, max(digits, MIN_DIGITS)), RARE + COMMON)
    costs[Precision(decimals, max(decimals, MIN_DIGITS))] = RARE  # more decimals for a small value
    return costs


@dataclass
class History:
    """What a replay starts from."""

    formula_set: FormulaSet  # in floats
    precisions: dict[Precision | None, float]  # the cost of each; None is no rounding
    written: dict[str, Given] = field(default_factory=dict)  # the earlier values
    error_names: set[str] = field(default_factory=set)  # those that are wrong, or follow
    mistakes: Formulas = field(default_factory=dict)  # as diagnosed so far
    exact_names: set[str] = field(default_factory=set)  # those that are right without rounding
    # Omitted values that were not rounded so, since a later value is right to its last digit.
    refuted: set[tuple[Precision, str]] = field(default_factory=set)

    @cached_property
    def routes(self) -> dict[str, dict[int, tuple[Formulas, int]]]:
        """The routes to each name, and their costs, by a unique index."""
        routes = [(route, COMMON) for route in self.formula_set.common_routes]
        routes += [(route, UNCOMMON + 1) for route in self.formula_set.rare_routes]
        by_name: dict[str, dict] = defaultdict(dict)
        for index, (route, cost) in enumerate(routes):
            for name in route:
                by_name[name][index] = route, cost
        return by_name


@cache
def get_kind(name: str) -> str:
    """Return a key that is shared by the values that are rounded alike, such as the slopes."""
    return name if name == "b0" else re.sub(r"\d+y?|_.*", "#", name)


class Replay(Values):
    """One way of working the values. A choice that is not in `choices` takes its option 0."""

    def __init__(
        self, history: History, precision: Precision | None, choices: Mapping[Hashable, int]
    ) -> None:
        super().__init__(history.formula_set.formulas, history.formula_set.inputs)
        self.history, self.precision, self.choices = history, precision, choices
        self.open_choices: dict[Hashable, Sequence[float]] = {}  # the costs of options 1, 2, ...
        self.rounded_names: dict[str, None] = {}  # an ordered set
        # An error persists; or a mistake was made only once; or a right value was miscopied.
        scope = self.choose_option("error", UNCOMMON, RARE) if history.error_names else 0
        self.route: Formulas = {} if scope else dict(history.mistakes)
        self.error_names = set() if scope == 2 else history.error_names | self.route.keys()
        self.ignored_names = history.error_names - self.error_names

    @property
    def has_error(self) -> bool:
        return not self.error_names.isdisjoint(self)

    def choose_option(self, key: Hashable, *costs: float) -> int:
        if key not in self.choices:
            self.open_choices[key] = costs
        return self.choices.get(key, 0)

    def select_formula(self, name: str) -> Formula:
        for index, (route, cost) in self.history.routes.get(name, {}).items():
            if self.route.keys().isdisjoint(route) and self.choose_option(index, cost):
                self.route |= route
        return self.route.setdefault(name, self.formulas[name])

    def compute_value(self, name: str) -> Any:
        """Return `name` before any rounding of its own."""
        value = self.select_formula(name)(self)
        return value if type(value) is float else map_entries(float, value)

    def compute_entries(self, name: str) -> Entries:
        """Return the entries of `name`, or none if it is undefined."""
        try:
            return dict(iter_entries(self.compute_value(name)))
        except ArithmeticError, ValueError:  # the latter from rounding an infinite value
            return {}

    def replace_value(self, name: str, source: str, value: Any) -> Entries:
        """Return the entries of `name` if `source` had been `value`."""
        replay = Replay(self.history, self.precision, self.choices)
        replay[source], replay.route = value, dict(self.route)
        return replay.compute_entries(name)

    def list_mismatches(self, given: Given, entries: Entries) -> list[Index]:
        """Return the indices where `entries`, as they are or rounded twice, differ from `given`."""

        def matches(number: GivenNumber, entry: float) -> bool:
            if number.is_near(entry) or not self.precision or not math.isfinite(entry):
                return number.is_near(entry)
            decimals = self.precision.count_decimals(entry)
            return 10.0**-decimals < number.tolerance and number.is_near(round(entry, decimals))

        return [i for i, number in given.items() if not matches(number, entries.get(i, math.nan))]

    def __missing__(self, name: str) -> Any:
        if (written := self.history.written.get(name)) and name not in self.ignored_names:
            value = self.carry_value(name, written)
        else:
            value = map_entries(partial(self.round_entry, name), self.compute_value(name))
        self[name] = value
        return value

    def carry_value(self, name: str, written: Given) -> Any:
        """Return an earlier value as written, or with more digits where those agree with it."""
        if name in self.history.exact_names and () in written:
            return written[()].approximation
        is_carried = self.choose_option("carry", UNCOMMON)
        is_carried ^= self.choose_option(("carry", name), UNCOMMON + 1)
        is_scalar_as_written = () in written and not is_carried
        value = math.nan if is_scalar_as_written else self.compute_value(name)
        entries = []
        for index, entry in iter_entries(value):
            number = written.get(index)
            if number and (not is_carried or self.list_mismatches({(): number}, {(): entry})):
                self.rounded_names[name] = None
                entries.append(number.approximation)
            else:
                entries.append(self.round_entry(name, entry))
        return replace_entries(value, entries)

    def round_term(self, term: Any) -> Any:
        return self.round_entry(TERM, term)

    def round_entry(self, name: str, value: float) -> float:
        if self.precision is None or (self.precision, name) in self.history.refuted:
            return value
        decimals = self.precision.count_decimals(value)
        fraction = abs(value) * 10.0**decimals % 1
        if not TIE_TOLERANCE < fraction < 1 - TIE_TOLERANCE or not self.is_rounded(name):
            return value
        self.rounded_names[name] = None
        if abs(fraction - 0.5) < TIE_TOLERANCE:  # away from zero, to even, or as the float falls
            rule = self.choose_option("tie", COMMON, COMMON)
            if rule < 2:
                is_up = rule == 0 or int(abs(value) * 10.0**decimals) % 2
                value += math.copysign(0.1, value if is_up else -value) / 10.0**decimals
        return round(value, decimals)

    def is_rounded(self, name: str) -> bool:
        """Most values are rounded, or else few are. Terms are usually left in the calculator."""
        is_few = self.choose_option("few", COMMON)
        is_likely = get_kind(name) in OFTEN_ROUNDED if is_few else name == TERM
        cost = COMMON if is_likely else RARE - is_few
        is_exception = self.choose_option(("round", get_kind(name)), cost)
        return bool(is_exception) == (is_few or name == TERM)


def iter_replays(
    history: History, name: str, max_count: int, max_cost: float = math.inf
) -> Iterator[tuple[Replay, Entries]]:
    """Yield each replay and its entries of `name`, in order of cost."""
    order, results = count(), set()
    queue: list[Any] = sorted((cost, next(order), p, {}) for p, cost in history.precisions.items())
    for _ in range(max_count):
        if not queue or queue[0][0] > max_cost:
            break
        cost, _, precision, choices = heappop(queue)
        replay = Replay(history, precision, choices)
        entries = replay.compute_entries(name)
        result = precision, choices.get("few"), *(f"{x:.11g}" for x in entries.values())
        if result not in results:
            results.add(result)
            yield replay, entries
        elif entries and not choices.get("few"):
            continue  # its last choice changed nothing
        for key, costs in replay.open_choices.items():
            for option, extra_cost in enumerate(costs, 1):
                heappush(
                    queue, (cost + extra_cost, next(order), precision, choices | {key: option})
                )
            choices = choices | {key: 0}  # so that no combination is reached twice
