"""How often `check_values` accepts a simulated student's honest work, and finds their error."""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor

from tests.support.students import count_outcomes, list_scenarios

from .measure import print_table

SEEDS = range(100, 104)  # not among those on which the checker's costs were chosen


def main(seeds: range = SEEDS) -> None:
    scenarios = list_scenarios(seeds)
    totals: dict[str, Counter] = defaultdict(Counter)
    with ProcessPoolExecutor() as pool:
        outcomes = pool.map(count_outcomes, ([scenario] for scenario in scenarios), chunksize=10)
        for scenario, counts in zip(scenarios, outcomes, strict=True):
            amount = "all values given" if scenario.gives_all else "few values given"
            groups = "all", scenario.method, scenario.style, f"{scenario.decimals} decimals", amount
            for group in groups:
                totals[group] += counts
    rows: list[dict[str, object]] = [
        {
            "students": group,
            "count": counts["students"],
            "honest work accepted": f"{counts['accepted'] / counts['students']:.1%}",
            "error is the headline": f"{counts['found'] / counts['students']:.1%}",
        }
        for group, counts in sorted(totals.items())
    ]
    print_table("check_values on simulated students", rows)


if __name__ == "__main__":  # python -m benchmarks.checking FIRST_SEED STOP_SEED
    main(range(*map(int, sys.argv[1:])))
