"""Worker processes give the results and the errors of a plain loop."""

import subprocess
import sys

import pytest

# A fresh interpreter, because pytest's workers have threads, and so never fork.
SCRIPT = """
import os
from mlr_helpers.errors import FileFormatError, Location
from mlr_helpers.teach import processes

processes.process_cpu_count = lambda: 2

def square(number):
    if number < 0:
        raise FileFormatError("it is negative.", Location("a.py", [3]))
    return number**2, os.getpid()

squares, process_ids = zip(*processes.map_in_processes(square, range(50), 2))
print(sum(squares), squares[7], os.getpid() in process_ids)
try:
    list(processes.map_in_processes(square, [1, -1, 2], 2))
except FileFormatError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_workers_keep_the_order_and_raise_the_same_error():
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert output.splitlines() == ["40425 49 False", "a.py, line 3: it is negative."]
