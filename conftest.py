"""Configuration shared by the tests, the doctests and the notebooks."""

import os

import pytest
lazy import matplotlib.pyplot as plt

pytest_plugins = ["tools.notebook_plugin"]


def pytest_configure(config):
    # With a worker on every core, BLAS threads only compete. The workers inherit this variable.
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def close_doctest_figures(request):
    yield
    if isinstance(request.node, pytest.DoctestItem):
        plt.close("all")
