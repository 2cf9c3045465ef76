"""Run the benchmarks named on the command line, or all of them."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version

BENCHMARK_NAMES = [
    *("accuracy", "fitting", "using", "reading", "refusals", "checking", "calculator"),
    *("slides", "view", "site", "book", "quizzes", "grading"),
]

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARK_NAMES))
names = parser.parse_args().names or BENCHMARK_NAMES
if unknown_names := set(names) - set(BENCHMARK_NAMES):
    parser.error(f"choose from {', '.join(BENCHMARK_NAMES)}, not {', '.join(unknown_names)}")

packages = ["numpy", "pandas", "scikit-learn", "statsmodels"]
versions = ", ".join(f"{package} {version(package)}" for package in packages)
print(f"Python {platform.python_version()}, {versions}; {os.cpu_count()} cores")
for name in names:
    import_module(f"benchmarks.{name}").main()
