"""How long `mlr site` takes, and how much a reader downloads for a page."""

import gzip
import subprocess
import tempfile
from pathlib import Path

from bs4 import BeautifulSoup

from mlr_helpers.teach.course import LESSONS

from .measure import MLR, measure_min_time, print_table


def measure_transfer_size(page: Path) -> int:
    """Return the gzipped bytes of `page` and of all its styles, scripts and images."""
    soup = BeautifulSoup(page.read_bytes(), "html.parser")
    urls = {tag.get("src") or tag["href"] for tag in soup.select("[src], link[rel=stylesheet]")}
    paths = [page, *(page.parent / str(url).partition("?")[0] for url in urls)]
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory_name:
        site = Path(directory_name)
        command = [*MLR, "site", "--out", site, "--no-book"]
        seconds = measure_min_time(
            lambda: subprocess.run(command, check=True, capture_output=True), repeats=1
        )
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        row: dict[str, object] = {"build, s": f"{seconds:.0f}", "on disk, MB": f"{size / 1e6:.0f}"}
        for label, directory in [("lesson", site), ("exercise page", site / "exercises")]:
            sizes = [measure_transfer_size(directory / f"{name}.html") for name in LESSONS]
            row[f"largest {label}, gzipped, MB"] = f"{max(sizes) / 1e6:.2f}"
        print_table(f"The site for all {len(LESSONS)} lessons", [row])
