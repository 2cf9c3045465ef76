"""A progress bar that appears only in a long run."""

from collections.abc import Iterable

from tqdm import tqdm

DELAY_SECONDS = 2
tqdm.monitor_interval = 0  # its thread would prevent forking


def track_progress[Item](items: Iterable[Item], description: str) -> Iterable[Item]:
    return tqdm(items, desc=description, unit="", delay=DELAY_SECONDS, leave=False)
