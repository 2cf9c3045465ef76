"""Time reading, fitting and reporting, compared with pandas.read_csv and statsmodels."""

import contextlib
import io
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

import mlr_helpers as mlr
from mlr_helpers.io.number_parsing import parse_number
from mlr_helpers.teach.report import write_report

from .measure import MLR, measure_interleaved, measure_min_time, print_table


def simulate_data(row_count: int, predictor_count: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    x = random.normal(50, 10, (row_count, predictor_count))
    data = pd.DataFrame(x).add_prefix("x")
    data["y"] = x @ random.normal(size=predictor_count) + random.normal(0, 20, row_count)
    return data.round(4)


def fit_with_mlr(path: Path) -> mlr.Model:
    with contextlib.redirect_stderr(io.StringIO()):
        data = mlr.read_table(path)
    model = mlr.fit(data, "y", data.columns.drop("y"))
    assert model.standard_errors.notna().all()
    return model


def fit_with_statsmodels(path: Path) -> pd.Series:
    data = pd.read_excel(path) if path.suffix == ".xlsx" else pd.read_csv(path)
    result = sm.OLS(data["y"], sm.add_constant(data.drop(columns="y"))).fit()
    assert result.bse.notna().all()
    return result.params


def benchmark_read_and_fit(kind: str, path: Path, clean_path: Path) -> dict[str, object]:
    """Time both on `path`. The peers read `clean_path`, because they cannot parse `path`."""
    model = fit_with_mlr(path)
    np.testing.assert_allclose(model.coefficients, fit_with_statsmodels(clean_path), rtol=1e-6)
    mlr_seconds, peer_seconds = measure_interleaved(
        [lambda: fit_with_mlr(path), lambda: fit_with_statsmodels(clean_path)], 1
    )
    return {
        "file": kind,
        "rows × predictors": f"{model.n_used:,} × {len(model.predictors)}",
        "read_table + fit (s)": f"{mlr_seconds:.3f}",
        "pandas + statsmodels (s)": f"{peer_seconds:.3f}",
        "times as fast": f"{peer_seconds / mlr_seconds:.2f}",
    }


def benchmark_read(kind: str, path: Path, repeats: int) -> dict[str, object]:
    """Time reading alone. Each call starts with an empty cache, as it does on a new file."""

    def read_with_mlr() -> pd.DataFrame:
        parse_number.cache_clear()
        return mlr.read_table(path)

    read_with_pandas = partial(pd.read_excel if path.suffix == ".xlsx" else pd.read_csv, path)
    pd.testing.assert_frame_equal(read_with_mlr(), read_with_pandas())
    mlr_seconds, peer_seconds = measure_interleaved([read_with_mlr, read_with_pandas], repeats)
    return {
        "file": kind,
        "read_table (ms)": f"{1000 * mlr_seconds:.1f}",
        "pandas (ms)": f"{1000 * peer_seconds:.1f}",
        "read_table / pandas": f"{mlr_seconds / peer_seconds:.2f}",
    }


def benchmark_untidy_ratio(path: Path, clean_path: Path, row_count: int) -> dict[str, object]:
    functions = [partial(fit_with_mlr, path), partial(fit_with_mlr, clean_path)]
    untidy, clean = (function().coefficients for function in functions)
    np.testing.assert_allclose(untidy, clean, rtol=1e-9)
    untidy_seconds, clean_seconds = measure_interleaved(functions, 1)
    return {
        "rows": f"{row_count:,}",
        "clean (s)": f"{clean_seconds:.3f}",
        "untidy (s)": f"{untidy_seconds:.3f}",
        "ratio": f"{untidy_seconds / clean_seconds:.2f}",
    }


def write_untidy_copy(clean_path: Path, path: Path, data: pd.DataFrame) -> None:
    text = clean_path.read_text(encoding="utf-8").replace(",", ";").replace(".", ",")
    total = ";".join(["Total", *data.sum().iloc[1:].round().astype(int).astype(str)])
    path.write_text(f"Survey\n\n{text}\n{total}\n", encoding="utf-8")


def benchmark_report(path: Path) -> dict[str, object]:
    model, report_path = fit_with_mlr(path), path.with_suffix(".html")
    seconds = measure_min_time(lambda: write_report(model, report_path), 2)
    return {
        "rows × predictors": f"{model.n_used:,} × {len(model.predictors)}",
        "write_report (s)": f"{seconds:.2f}",
        "size (MB)": f"{report_path.stat().st_size / 1e6:.2f}",
    }


def benchmark_command(case: str, path: Path, status: int, *options: str) -> dict[str, object]:
    """Time `mlr fit` in a new process, including startup."""
    argv = [*MLR, "fit", str(path), "--target", "y", *options]

    def run_command() -> None:
        result = subprocess.run(argv, capture_output=True, check=False)
        assert result.returncode == status and (not status or b"limit" in result.stderr)

    return {"case": case, "mlr fit (s)": f"{measure_min_time(run_command, 3):.2f}"}


def benchmark_commands(path: Path) -> list[dict[str, object]]:
    simulate_data(20, 2).to_csv(path, index=False)
    report_path = str(path.with_suffix(".html"))
    rows = [
        benchmark_command("20 rows", path, 0),
        benchmark_command("20 rows and a report", path, 0, "--report", report_path),
    ]
    for case, column_count, line_count in [
        ("6,000 columns", 6_000, 500),
        ("101 million cells", 100, 1_010_000),
    ]:
        header = "".join(f"x{i}," for i in range(1, column_count)) + "y\n"
        path.write_text(header + ("1," * (column_count - 1) + "2\n") * line_count, encoding="utf-8")
        rows.append(benchmark_command(f"refusing {case}", path, 1))
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        clean_path, untidy_path, workbook_path = (
            Path(directory, name) for name in ("a.csv", "b.csv", "c.xlsx")
        )
        fits, ratios, reports = [], [], []
        for row_count, predictor_count in [(1_000, 5), (100_000, 20), (1_000_000, 20)]:
            data = simulate_data(row_count, predictor_count)
            data.to_csv(clean_path, index=False)
            fits.append(benchmark_read_and_fit("clean CSV", clean_path, clean_path))
            reports.append(benchmark_report(clean_path))
            write_untidy_copy(clean_path, untidy_path, data)
            ratios.append(benchmark_untidy_ratio(untidy_path, clean_path, row_count))
        simulate_data(10_000, 10).to_excel(workbook_path, index=False)
        fits.append(benchmark_read_and_fit("workbook", workbook_path, workbook_path))
        simulate_data(1_000, 5).to_csv(clean_path, index=False)
        reads = [
            benchmark_read("CSV, 1,000 × 6", clean_path, 20),
            benchmark_read("workbook, 10,000 × 11", workbook_path, 1),
        ]
        command_timings = benchmark_commands(clean_path)
    print_table("Reading a file", reads)
    print_table("Reading a file and fitting it", fits)
    print_table("The cost of a title, decimal commas and a totals row", ratios)
    print_table("Writing the report", reports)
    print_table("The command, from start to finish", command_timings)
