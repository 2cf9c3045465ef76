"""The calculator in Chromium, on a phone's screen: its download, and the time to each result."""

import gzip
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

import mlr_helpers as mlr
from mlr_helpers.teach.site.output import write_site
from mlr_helpers.teach.site.pages import build_site
from tests.support.browser import find_browser, launch_browser
from tests.support.site import (
    PHONE,
    CalculatorReader,
    QuietHandler,
    serve_directory,
    write_calculator_course,
)

from .measure import print_table

REPEATS = 5
# Returns the times of the input and of the frame after its result, in ms since the navigation.
TIME_INPUT_SCRIPT = """async ([name, value]) => {
  const field = document.querySelector(`[name="${name}"]`), start = performance.now();
  field.value = value;
  field.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  while (document.getElementById("calculator").ariaBusy === "true") {
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  if (document.getElementById("results").hidden) throw new Error("There is no result.");
  return [start, performance.now()];
}"""


def generate_table(row_count: int, predictor_count: int, seed: int) -> str:
    values = np.random.default_rng(seed).normal(50, 15, (row_count, predictor_count + 1))
    return pd.DataFrame(values.round(1)).add_prefix("v").to_csv(index=False)


def time_inputs(page, name: str, values: list[str]) -> str:
    times = [page.evaluate(TIME_INPUT_SCRIPT, [name, value]) for value in values]
    return f"{median(end - start for start, end in times) / 1000:.2f} s"


def main() -> None:
    requested_paths = set()

    class RecordingHandler(QuietHandler):
        def log_message(self, *_: object) -> None:
            requested_paths.add(urlsplit(self.path).path[1:])

    with tempfile.TemporaryDirectory() as name, launch_browser(find_browser()) as browser:
        files = build_site(write_calculator_course(Path(name, "course"))).files
        write_site(files, site := Path(name, "site"))
        with serve_directory(site, RecordingHandler) as root:
            page = browser.new_page(viewport=PHONE)
            page.goto(f"{root}check_your_homework.html")
            CalculatorReader(page).wait_for_result()
            points = mlr.load("eight_points").to_csv(index=False)
            _, first_time = page.evaluate(TIME_INPUT_SCRIPT, ["text", points])
            size = sum(len(gzip.compress(files[path], 6)) for path in requested_paths)
            wrong_values = [f"{5.043 + index / 10:.3f}" for index in range(REPEATS)]
            results = {
                "Download, gzipped (at most 7.5 MB)": f"{size / 1e6:.2f} MB",
                "First result, with an empty cache (at most 4 s)": f"{first_time / 1000:.1f} s",
                "A verdict on a wrong value (at most 0.3 s)": time_inputs(
                    page, "value:s", wrong_values
                ),
            }
            page.evaluate(TIME_INPUT_SCRIPT, ["value:s", ""])
            for row_count, count, limit in [(8, 2, " (at most 0.3 s)"), (80, 3, ""), (1000, 5, "")]:
                tables = [generate_table(row_count, count, seed) for seed in range(REPEATS)]
                label = f"A new table of {row_count:,} rows and {count} predictors{limit}"
                results[label] = time_inputs(page, "text", tables)
    rows = [{"Measure": label, "Result": value} for label, value in results.items()]
    print_table("The calculator", rows)
