"""Seeded simulated students, who work a regression in floats with formulas of their own.

Nothing here comes from `mlr_helpers.derivation`. A student's work is a function of the seed, so
the same student can work the problem with and without one error.
"""

import math
import random
from collections import Counter
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats

import mlr_helpers as mlr

METHODS = ["by_hand", "normal_equation", "solve_from_sums"]
DECIMALS = range(2, 7)
STYLES = [
    "written",  # rounds each step, and goes on from what is written
    "terms",  # also rounds each product and root within a step
    "calculator",  # writes rounded values, and keeps every digit in the calculator
    "guard_digits",  # carries one or two decimals more than are written
    "mixed",  # decides for each value whether to go on from what is written
    "significant",  # like "written", with significant digits instead of decimals
]
SLIPS = ["factor", "digit", "transposition", "sign", "decimal_point"]
# The values that a textbook asks for. A student who gives few values gives some of these.
ANSWERS = ["b0", "b1", "b2", "b3", "prediction", "rss", "ess", "r_squared", "adjusted_r_squared"]
ANSWERS += ["s", "se_b1", "t_b1", "p_b1", "F", "lower_b1", "upper_b1", "lower_new", "upper_new"]


class Scenario(NamedTuple):
    method: str
    style: str
    decimals: int
    gives_all: bool
    seed: int


class Student:
    """Records each step in `written`, and makes a slip in the step named `error_name`."""

    def __init__(self, scenario, error_name=None):
        self.style, self.decimals, self.error_name = scenario.style, scenario.decimals, error_name
        self.random, self.slips = random.Random(f"{scenario}"), random.Random(f"slip {scenario}")
        self.guard_digits, self.rounds_half_up = self.random.choice([1, 2]), self.sample_boolean()
        self.written = {}

    def sample_boolean(self):
        return self.random.random() < 0.5

    def count_decimals(self, value):
        if self.style == "significant" and value:
            return max(self.decimals - math.floor(math.log10(abs(value))), 0)
        return self.decimals

    def round_number(self, value, extra=0):
        decimals = self.count_decimals(value) + extra
        nudge = math.copysign(1e-5 / 10**decimals, value) * self.rounds_half_up
        return round(float(value) + nudge, decimals)

    def round_term(self, value):
        return self.round_number(value) if self.style == "terms" else value

    def add_products(self, left, right):
        return sum(self.round_term(a * b) for a, b in zip(left, right, strict=True))

    def make_slip(self, value):
        """Return `value` with an error in its sign, size or first three digits."""
        kind, magnitude = self.slips.choice(SLIPS), math.floor(math.log10(abs(value) or 1))
        position = 10.0 ** (magnitude - self.slips.randrange(3))
        match kind:
            case "factor":
                return value * (1 + self.slips.choice([-1, 1]) * self.slips.uniform(0.02, 0.3))
            case "digit":
                return value + self.slips.choice([-3, -2, -1, 1, 2, 3]) * position
            case "transposition":
                first, second = divmod(int(abs(value) / position * 10) % 100, 10)
                return value + math.copysign(1, value) * 0.9 * (second - first) * position
            case "sign":
                return -value
        return value * self.slips.choice([0.1, 10])

    def write(self, name, value):
        """Write down a step, and return the value that the later steps use."""
        value = np.array(value, dtype=float)
        if not np.isfinite(value).all():
            raise ArithmeticError
        if name == self.error_name:
            index = tuple(self.slips.randrange(size) for size in value.shape)
            value[index] = value[index[::-1]] = self.make_slip(value[index])
        round_entries = np.vectorize(self.round_number, otypes=[float])
        is_kept = (self.sample_boolean() and self.style == "mixed") or self.style == "calculator"
        if self.style == "guard_digits":
            value, is_kept = round_entries(value, self.guard_digits), True
        shown = round_entries(value)
        format_entries = np.vectorize(lambda x: f"{x:z.{self.count_decimals(x)}f}", otypes=[object])
        self.written[name] = format_entries(shown).tolist()
        return (value if is_kept else shown)[()]


def simulate_by_hand(student, X, y, new_row):
    """Return the coefficients, Xᵀy in deviations, and a function that works c11 and h."""
    write, term, n = student.write, student.round_term, len(y)
    columns = {"y": y} | {f"x{j}": X[:, j] for j in range(1, X.shape[1])}
    pairs = [("x1", "x1"), ("x2", "x2"), ("x1", "y"), ("x2", "y"), ("x1", "x2")]
    pairs = [(a, b) for a, b in pairs if a in columns and b in columns]
    total = {name: write(f"sum_{name}", column.sum()) for name, column in columns.items()}
    raw = {(a, b): write(f"sum_{a}{b}", columns[a] @ columns[b]) for a, b in pairs}
    mean = {name: write(f"mean_{name}", total[name] / n) for name in columns}
    S, uses_means = {}, student.random.random() < 0.2
    for a, b in pairs:
        correction = n * mean[a] * mean[b] if uses_means else total[a] * total[b] / n
        S[a[-1] + b[-1]] = write(f"s{a[-1]}{b[-1]}", raw[a, b] - term(correction))
    if "22" in S:
        D = write("D", term(S["11"] * S["22"]) - term(S["12"] * S["12"]))
        b1 = write("b1", (term(S["22"] * S["1y"]) - term(S["12"] * S["2y"])) / D)
        slopes = [b1, write("b2", (term(S["11"] * S["2y"]) - term(S["12"] * S["1y"])) / D)]
    else:
        slopes = [write("b1", S["1y"] / S["11"])]
    x_means = [mean[name] for name in columns if name != "y"]
    b0 = write("b0", mean["y"] - student.add_products(slopes, x_means))

    def compute_factors():
        x = new_row[1:] - x_means
        if "22" not in S:
            c11 = write("c11", 1 / S["11"])
            return c11, lambda: term(1 / n) + term(x[0] ** 2 * c11)
        c = [write("c11", S["22"] / D), write("c22", S["11"] / D), write("c12", -S["12"] / D)]
        weights = [x[0] ** 2, x[1] ** 2, 2 * x[0] * x[1]]
        return c[0], lambda: term(1 / n) + student.add_products(weights, c)

    def compute_ess(b):
        return student.add_products(b[1:], [S[f"{j}y"] for j in range(1, len(b))])

    return [b0, *slopes], total["y"], compute_ess, compute_factors


def simulate_matrices(student, xtx, xty, n, new_row):
    """Return what `simulate_by_hand` returns."""
    write = student.write
    det = write("det", np.linalg.det(xtx))
    cofactors = np.linalg.inv(xtx) * np.linalg.det(xtx)
    inverse = write("inverse", cofactors / det)
    theta = write("theta", [student.add_products(row, xty) for row in inverse])
    b = [write(f"b{j}", value) for j, value in enumerate(theta)]

    def compute_ess(b):
        return student.add_products(b, xty) - student.round_term(xty[0] ** 2 / n)

    def compute_factors():
        return write("c11", inverse[1, 1]), lambda: new_row @ inverse @ new_row

    return b, xty[0], compute_ess, compute_factors


def simulate_inference(student, solution, table, yty, n, new_row):
    write, term, sample_boolean = student.write, student.round_term, student.sample_boolean
    b, sum_y, compute_ess, compute_factors = solution
    k, uses_residuals = len(b) - 1, table and sample_boolean()
    prediction = write("prediction", student.add_products(b, new_row))
    if uses_residuals:
        fitted = write("fitted", [student.add_products(b, row) for row in table[0]])
        residuals = write("residuals", table[1] - fitted)
    tss = write("tss", yty - term(sum_y**2 / n))
    if uses_residuals:
        rss = write("rss", student.add_products(residuals, residuals))
        ess = write("ess", tss - rss)
    else:
        ess = write("ess", compute_ess(b))
        rss = write("rss", tss - ess)
    r_squared = write("r_squared", ess / tss if sample_boolean() else 1 - rss / tss)
    df = n - k - 1 + (student.error_name == "df") * student.slips.choice([1, k, k + 1])
    student.written["df"] = df
    unexplained = 1 - r_squared if sample_boolean() else rss / tss
    write("adjusted_r_squared", 1 - unexplained * (n - 1) / df)
    mse = write("mse", rss / df)
    s = write("s", np.sqrt(mse))
    c11, compute_leverage = compute_factors()
    uses_s = sample_boolean()

    def compute_error(factor):
        return s * term(np.sqrt(factor)) if uses_s else np.sqrt(term(mse * factor))

    se = write("se_b1", compute_error(c11))
    t = write("t_b1", b[1] / se)
    write("p_b1", 2 * stats.t.sf(abs(t), df))
    msr = write("msr", ess / k)
    write("F", msr / mse if student.random.random() < 0.8 else r_squared / k * df / (1 - r_squared))
    quantile = stats.t.ppf(0.975, df)
    critical_t = write("t_critical", round(quantile, 3) if sample_boolean() else quantile)
    write("lower_b1", b[1] - term(critical_t * se))
    write("upper_b1", b[1] + term(critical_t * se))
    se_new = write("se_new", compute_error(1 + write("h", compute_leverage())))
    write("lower_new", prediction - term(critical_t * se_new))
    write("upper_new", prediction + term(critical_t * se_new))


def create_problem(scenario):
    """Return the derivation of a textbook-sized problem, and a function that has it worked."""
    rng = np.random.default_rng(random.Random(f"data {scenario}").getrandbits(64))
    k = int(rng.choice([1, 2, 2, 2 if scenario.method == "by_hand" else 3]))
    n, data_decimals = int(rng.integers(k + 4, 15)), int(rng.random() < 0.3)
    spreads = rng.choice([2, 4, 8], k)
    x = (rng.normal(size=(n, k)) + 0.5 * rng.normal(size=(n, 1)) + rng.uniform(1, 6, k)) * spreads
    X = np.column_stack([np.ones(n), x.round(data_decimals)])
    y = X @ rng.uniform(-4, 4, k + 1) + rng.uniform(10, 60) + rng.normal(0, rng.uniform(1, 8), n)
    y, new_row = y.round(data_decimals), np.array([1, *(x.mean(axis=0) + spreads / 2).round()])
    xtx, xty, yty = (np.round(total, 2) for total in (X.T @ X, X.T @ y, y @ y))
    names = [f"X{j}" for j in range(1, k + 1)]
    at = dict(zip(names, new_row[1:], strict=True))
    if scenario.method == "solve_from_sums":
        derivation = mlr.solve_from_sums(xtx, xty, yty, at)
    else:
        data = {"y": y} | dict(zip(names, X.T[1:], strict=True))
        derivation = getattr(mlr, scenario.method)(data, "y", names, at)

    @np.errstate(all="ignore")
    def work_problem(error_name=None):
        student, table = Student(scenario, error_name), (X, y)
        with suppress(ArithmeticError, np.linalg.LinAlgError):  # the student can go no further
            if scenario.method == "by_hand":
                solution = simulate_by_hand(student, X, y, new_row)
            elif scenario.method == "normal_equation":
                sums = student.write("xtx", xtx), student.write("xty", xty)
                solution = simulate_matrices(student, *sums, n, new_row)
            else:
                solution, table = simulate_matrices(student, xtx, xty, n, new_row), None
            simulate_inference(student, solution, table, yty, n, new_row)
        return student.written

    return derivation, work_problem


def simulate_student(scenario):
    """Return the derivation, the honest values, the values with an error, and its expected name.

    That is the first given value that the error changes, which need not be the step where it was.
    """
    derivation, work_problem = create_problem(scenario)
    honest, choices = work_problem(), random.Random(f"choices {scenario}")
    names = list(honest)
    if not scenario.gives_all:
        answers = [name for name in names if name in ANSWERS]
        selected = choices.sample(answers, min(choices.randint(2, 6), len(answers)))
        names = [name for name in names if name in selected]
    for error_name in choices.sample(list(honest), len(honest)):
        written = work_problem(error_name)
        mistaken = {name: written[name] for name in names if name in written}
        if changed := [name for name in mistaken if mistaken[name] != honest[name]]:
            return derivation, {name: honest[name] for name in names}, mistaken, changed[0]
    raise AssertionError(f"No error changes a given value in {scenario}.")


def list_scenarios(seeds):
    return [Scenario(*row) for row in product(METHODS, STYLES, DECIMALS, [True, False], seeds)]


def count_outcomes(scenarios):
    """Count the students, those whose honest work is accepted, and those whose error is found."""
    counts = Counter()
    for scenario in scenarios:
        derivation, honest, mistaken, expected_name = simulate_student(scenario)
        counts["students"] += 1
        counts["accepted"] += derivation.check_values(**honest).first_error is None
        counts["found"] += derivation.check_values(**mistaken).first_error == expected_name
    return counts
