"""Serves a built site, and drives its calculator as a reader would."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from mlr_helpers.teach import course
from tests.support.decks import make_markdown_cell, write_notebook

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(directory, handler=QuietHandler):
    """Yield the URL of `directory` on a loopback port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=directory)) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def write_calculator_course(directory):
    """Write the smallest course whose site has the calculator."""
    write_notebook(directory / course.START_PAGE, make_markdown_cell("# A course"))
    shutil.copy(course.NOTEBOOK_DIRECTORY / "check_your_homework.ipynb", directory)
    return directory


class CalculatorReader:
    def __init__(self, page):
        self.page = page

    def wait_for_result(self):
        self.page.wait_for_selector("#calculator[aria-busy=false]", timeout=120_000)

    def paste(self, text, selector="textarea"):
        """Replace the text of a field through the clipboard."""
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.locator(selector).press("ControlOrMeta+a")
        self.page.locator(selector).press("ControlOrMeta+v")
        self.wait_for_result()

    def click(self, selector):
        self.page.click(selector)
        self.wait_for_result()

    def fill(self, entries):
        """Type `entries`, which map the fields' names to text, and press Enter in the last."""
        for name, text in entries.items():
            field = self.page.locator(f"[name='{name}']")
            if not field.is_visible():
                self.page.click(f"details:has([name='{name}']) > summary")
            field.fill(str(text))
        self.page.keyboard.press("Enter")
        self.wait_for_result()

    def read_text(self, selector):
        return " ".join(self.page.locator(selector).text_content().split())
