"""Opens a deck in headless Chromium with the network blocked, and lists its problems."""

import os
import shutil
from contextlib import contextmanager

lazy from playwright.sync_api import sync_playwright

BROWSERS = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
]
# Each new window would otherwise load an address bar, which takes longer than most tests. This
# option replaces Playwright's list, so it repeats the features that use the network.
DISABLED_FEATURES = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying"),
    *("OptimizationHints", "PreconnectToSearch", "HttpsUpgrades", "PaintHolding"),
    "DestroyProfileOnBrowserClose",
]

# Runs on the current slide. Legible means, in pixels of a slide 720 high: text and
# formulas 22, code and tables 18, a figure 280 high or 900 wide.
INSPECT_SLIDE_SCRIPT = r"""() => {
  const slide = Reveal.getCurrentSlide(), content = slide.querySelector(".content");
  const problems = new Set(), bounds = content.getBoundingClientRect();
  const getExcerpt = (element) => element.textContent.trim().slice(0, 40);
  for (const element of content.querySelectorAll("*")) {
    const box = element.getBoundingClientRect();
    const overflow = Math.max(
      box.right - bounds.right, box.bottom - bounds.bottom,
      bounds.left - box.left, bounds.top - box.top);
    if (box.width && box.height && overflow > 12) problems.add("overflows");
  }
  if (content.scrollHeight > content.clientHeight + 12) problems.add("overflows");
  if (content.scrollWidth > content.clientWidth + 12) problems.add("overflows");
  for (const element of content.querySelectorAll('p, li, math[display="block"], pre, td')) {
    const size = parseFloat(getComputedStyle(element).fontSize);
    const minSize = element.closest("pre, table, .output") ? 18 : 22;
    if (size < minSize && !problems.has("small")) {
      problems.add("small");
      problems.add(`too small: ${size.toFixed(1)}px, under ${minSize}: ${getExcerpt(element)}`);
    }
  }
  problems.delete("small");
  for (const image of content.querySelectorAll("img")) {
    const { width, height } = (image.closest(".mlr-view") ?? image).getBoundingClientRect();
    const scale = Math.min(width / image.naturalWidth, height / image.naturalHeight);
    if (!image.naturalWidth) problems.add("broken image");
    else if (scale * image.naturalHeight < 280 && scale * image.naturalWidth < 900) {
      problems.add(`too small: a figure ${Math.round(scale * image.naturalHeight)}px high`);
    }
    if (!image.alt) problems.add("no alt text");
  }
  const prose = slide.cloneNode(true);
  prose.querySelectorAll("pre, code, style").forEach((element) => element.remove());
  const tex = prose.textContent.match(/\\[a-zA-Z]{2,}|\$\$|[_^]\{|\$[a-zA-Z][^$\s]*\$/);
  if (tex) problems.add(`raw TeX: ${tex[0]}`);
  if (/<!--|-->/.test(slide.textContent)) problems.add("a check comment shows");
  if (!content.textContent.trim() && !content.querySelector("img")) problems.add("empty");
  return [...problems];
}"""


def find_browser():
    """Return the browser named in MLR_BROWSER, or else the first on PATH."""
    names = [os.environ["MLR_BROWSER"]] if os.environ.get("MLR_BROWSER") else BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_browser(executable):
    with sync_playwright() as playwright:
        option = f"--disable-features={','.join(DISABLED_FEATURES)}"
        yield playwright.chromium.launch(executable_path=executable, args=[option])


class DeckPage:
    """A deck open at 1280 × 720. `errors` collects its requests and script errors."""

    def __init__(self, browser, path):
        self.url = path.resolve().as_uri()
        self.errors = []
        self.context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
        self.context.on("request", self.record_request)
        self.context.on("weberror", self.record_script_error)
        self.page = self.context.new_page()
        self.page.goto(self.url)
        self.page.wait_for_function("Reveal.isReady()")
        self.slide_count = self.page.evaluate("Reveal.getTotalSlides()")

    def record_request(self, request):
        if not request.url.startswith((self.url, "data:")):
            self.errors.append(f"outside request: {request.url}")

    def record_script_error(self, event):
        self.errors.append(f"script error: {event.error}")

    def show_slide(self, number):
        """Go to a slide, counted from 1, with all its fragments."""
        self.page.evaluate("n => Reveal.slide(n - 1, 0, 999)", number)

    def find_problems(self):
        problems = []
        for number in range(1, self.slide_count + 1):
            self.show_slide(number)
            problems += [
                f"slide {number}: {problem}" for problem in self.page.evaluate(INSPECT_SLIDE_SCRIPT)
            ]
        return self.errors + problems
