"""Error rates of the three-way policy on generated tables."""

import io
from collections import Counter

import numpy as np
import pytest

from mlr_helpers.errors import AmbiguousDataError
from mlr_helpers.io import ReadOptions
from mlr_helpers.io.table import read_file

from . import generated_tables as tables


def classify_outcome(rows, is_data):
    """Return what the reader does with `rows`, of which those in the mask `is_data` are real."""
    try:
        table = read_file(io.StringIO(tables.format_csv(rows)), ReadOptions())
    except AmbiguousDataError:
        return "refused"
    expected = {line for line, flag in enumerate(is_data, start=2) if flag}
    if expected - set(table.index):
        return "dropped a real row"
    if set(table.index) - expected:
        return "fitted a summary row"
    return "refused" if table.findings.column_errors else "right"


def attach_labels(random, values):
    labels = tables.generate_labels(random, len(values))
    return [[label, *row] for label, row in zip(labels, values, strict=True)]


def build_clean_table(random, values):
    rows = attach_labels(random, values) if random.random() < 0.5 else values.tolist()
    return rows, [True] * len(rows)


def build_labeled_summaries(random, values):
    rows = attach_labels(random, values)
    summaries = tables.generate_summary_rows(random, values, random.integers(1, 5))
    flags, gap = [False] * len(summaries), [[]] * (random.random() < 0.3)
    if random.random() < 0.2:
        return summaries + rows, flags + [True] * len(rows)
    return rows + gap + summaries, [True] * len(rows) + [False] * len(gap) + flags


def build_labeled_groups(random, values):
    label, function = list(tables.STATISTICS.items())[random.integers(2)]
    label, is_above = random.choice(label.split("|")), random.random() < 0.25
    rows = []
    for index, group in enumerate(np.array_split(values, random.integers(2, 4))):
        members = [([f"g{index}r{i}", *row], True) for i, row in enumerate(group)]
        summary = [([label, *function(group).round(2)], False)]
        rows += summary + members if is_above else members + summary
    return [row for row, _ in rows], [flag for _, flag in rows]


def build_group_blocks(random, values):
    """Two groups, each closed by the same two labeled statistics."""
    chosen = [list(tables.STATISTICS.items())[i] for i in random.permutation(9)[:2]]
    labels, rows = [random.choice(names.split("|")) for names, _ in chosen], []
    for index, group in enumerate(np.array_split(values, 2)):
        rows += [([f"g{index}r{i}", *row], True) for i, row in enumerate(group)]
        for label, (_, function) in zip(labels, chosen, strict=True):
            rows.append(([label, *function(group).round(2)], False))
    return [row for row, _ in rows], [flag for _, flag in rows]


def build_unlabeled_sums(random, values):
    return [*values.tolist(), values.sum(0).round(6).tolist()], [True] * len(values) + [False]


def build_unlabeled_means(random, values):
    means = values.mean(0).round(random.integers(1, 3))
    return [*values.tolist(), means.tolist()], [True] * len(values) + [False]


def count_outcomes(build_table, table_count, seed=0):
    outcomes = Counter()
    for index in range(table_count):
        random = np.random.default_rng([seed, index])
        values = tables.GENERATORS[index % len(tables.GENERATORS)](random)
        outcomes[classify_outcome(*build_table(random, values))] += 1
    return outcomes


def test_clean_tables_lose_no_row_and_are_rarely_refused():
    outcomes = count_outcomes(build_clean_table, 900)
    assert outcomes.keys() <= {"right", "refused"}
    assert outcomes["refused"] < 0.005 * outcomes.total()


@pytest.mark.parametrize("build_table", [build_labeled_summaries, build_labeled_groups])
def test_summary_rows_are_never_fitted_and_rarely_refused(build_table):
    outcomes = count_outcomes(build_table, 360)
    assert outcomes.keys() <= {"right", "refused"}
    assert outcomes["refused"] < 0.1 * outcomes.total()


@pytest.mark.parametrize(
    ("build_table", "seed", "index", "expected"),
    [
        (build_labeled_summaries, 12, 49, "right"),
        (build_labeled_groups, 12, 0, "right"),
        (build_labeled_summaries, 903, 258, "refused"),  # a Maximum that repeats an observation
        (build_labeled_summaries, 4, 654, "refused"),  # an Average below a Range that may count it
        (build_labeled_summaries, 0, 160, "right"),  # a person called Max, with the top values
        (build_labeled_summaries, 8, 1428, "right"),  # a Lowest that equals the first row
        (build_clean_table, 4, 4458, "refused"),  # a center run at the level Average
    ],
)
def test_row_with_weak_evidence_is_neither_lost_nor_fitted(build_table, seed, index, expected):
    random = np.random.default_rng([seed, index])
    values = tables.GENERATORS[index % len(tables.GENERATORS)](random)
    assert classify_outcome(*build_table(random, values)) == expected


def test_several_statistics_for_each_group_are_never_fitted():
    outcomes = count_outcomes(build_group_blocks, 120)
    assert outcomes.keys() <= {"right", "refused"}
    assert outcomes["refused"] < 0.15 * outcomes.total()


def test_observation_above_a_labeled_summary_is_not_omitted():
    random = np.random.default_rng([901, 134])
    table = build_labeled_summaries(random, tables.generate_counts(random))
    assert classify_outcome(*table) in {"right", "refused"}


def test_unlabeled_sums_are_never_fitted_and_rarely_refused():
    outcomes = count_outcomes(build_unlabeled_sums, 360)
    assert outcomes.keys() <= {"right", "refused"}
    assert outcomes["refused"] < 0.1 * outcomes.total()


# A factorial design is absent, because its means are indistinguishable from a center run.
@pytest.mark.parametrize("generate_values", tables.GENERATORS[1:])
def test_unlabeled_rounded_means_are_refused(generate_values):
    for seed in range(20):
        random = np.random.default_rng(seed)
        table = build_unlabeled_means(random, generate_values(random))
        assert classify_outcome(*table) == "refused"
