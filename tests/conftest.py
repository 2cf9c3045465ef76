"""Fixtures shared by the test packages."""

import os

import pytest

from tests.support.browser import find_browser, launch_browser
from tests.support.notebooks import start_kernel


@pytest.fixture(scope="module")
def browser():
    executable = find_browser()
    if executable is None:
        abort_test = pytest.fail if os.environ.get("MLR_REQUIRE_BROWSER") else pytest.skip
        abort_test("no Chromium or Chrome: put one on PATH, or name it in MLR_BROWSER")
    with launch_browser(executable) as browser:
        yield browser


@pytest.fixture(scope="session")
def execute_notebook(tmp_path_factory):
    """Execute notebooks in one kernel per test process, outside the course directory."""
    with start_kernel(tmp_path_factory.mktemp("home")) as execute:
        yield execute
