"""How long `mlr book` takes."""

import subprocess
import tempfile
from pathlib import Path

from .measure import MLR, measure_min_time, print_table


def main() -> None:
    with tempfile.TemporaryDirectory() as directory_name:
        path = Path(directory_name, "course.pdf")
        seconds = measure_min_time(
            lambda: subprocess.run([*MLR, "book", "--out", path], check=True, capture_output=True),
            repeats=2,
        )
        row: dict[str, object] = {
            "seconds": f"{seconds:.1f}",
            "MB": f"{path.stat().st_size / 1e6:.1f}",
        }
        print_table("The book, with answers", [row])
