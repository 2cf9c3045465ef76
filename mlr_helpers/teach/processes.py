"""Use every core for a slow function of many items."""

import gc
import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from os import process_cpu_count
from typing import Any

MAX_CHUNK_SIZE = 10  # small enough that the workers finish together

worker_task: tuple[Callable, Sequence]


def can_fork() -> bool:
    """A forked worker needs no imports and no pickling. Forking is unsafe with other threads."""
    return sys.platform == "linux" and threading.active_count() == 1


def map_in_processes[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], max_process_count: int
) -> Iterator[Result]:
    """Yield `function` of each item, in order. Unless `can_fork()`, both must be picklable."""
    if (process_count := min(process_cpu_count() or 1, max_process_count)) < 2:
        yield from map(function, items)
        return
    context = get_context("fork" if can_fork() else None)
    chunk_size = min(math.ceil(len(items) / process_count / 4), MAX_CHUNK_SIZE)
    with ProcessPoolExecutor(process_count, context, start_worker, (function, items)) as pool:
        yield from pool.map(process_item, range(len(items)), chunksize=chunk_size)


def start_worker(function: Callable, items: Sequence) -> None:
    global worker_task
    worker_task = function, items
    gc.freeze()  # so that no garbage collection scans the imported modules


def process_item(index: int) -> Any:
    function, items = worker_task
    return function(items[index])
