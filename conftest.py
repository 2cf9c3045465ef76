"""Configuration shared by the tests, the doctests and the notebooks."""

import gc
import os

import pytest
lazy import matplotlib.pyplot as plt

pytest_plugins = ["tools.notebook_plugin"]


def pytest_configure(config):
    # With a worker on every core, BLAS threads only compete. The workers inherit this variable.
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.set_threshold(50_000)  # the default spends a twentieth of the run scanning live objects


@pytest.fixture(autouse=True)
def close_doctest_figures(request):
    yield
    if isinstance(request.node, pytest.DoctestItem):
        plt.close("all")
