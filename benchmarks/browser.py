"""What a user waits for in a real browser: the first λ points, and the next dispute.

python -m benchmarks.browser FIRST.jsonl SECOND.jsonl

The demo is used for the first; the two files, and ten copies of them, for the second. The
copies are then timed again with synthetic answers, attributes and relations.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.corpora import grown, project_of, read_records, with_all_kinds
from tests.browser.conftest import QUIET, Server

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-headless-shell")
PRESSES, GAP_MS = 200, 250
# From the key's own timestamp to the first task after the frame that shows another dispute.
STOPWATCH = """root => {
  window.waits = [];
  addEventListener("keydown", (event) => {
    const before = root.dataset.dispute;
    const look = () => [before, ""].includes(root.dataset.dispute)
      ? requestAnimationFrame(look)
      : setTimeout(() => waits.push(performance.now() - event.timeStamp));
    requestAnimationFrame(look);
  }, true);
}"""
HAS_POINTS = """run => document.querySelector('.scatterlayer .point')
  && document.querySelector('.js-plotly-plot').layout.uirevision.includes(`(${run},`)"""
# A key's answer is held for a moment before it is sent, so the server's time is taken by a click.
CLICK_UNTIL_SAVED = """async (root) => {
  const saved = root.querySelector(".saved");
  [...root.querySelectorAll(".question kbd")].find((key) => key.textContent === "N").click();
  while (!saved.textContent.includes("All")) await new Promise(requestAnimationFrame);
}"""


def first_points(server: Server, page: Page) -> float:
    page.goto(server.url("experiments"))
    times = []
    for run in range(1, 7):
        page.wait_for_timeout(4000)  # a user reads the page, and the worker stands by
        began = time.perf_counter()
        page.get_by_role("button", name="Launch").click()
        page.wait_for_function(
            HAS_POINTS,
            arg=run,
        )
        times.append(time.perf_counter() - began)
        page.get_by_role("button", name="Delete this run").wait_for()
    return statistics.median(times[1:])  # the first fills the caches


def next_dispute(server: Server, page: Page, project: str) -> tuple[float, float, float]:
    """The median and 95th percentile in ms, and the wait for the server's receipt."""
    page.goto(server.url("review", project=project))
    page.get_by_role("textbox", name="Your name").fill("benchmark")
    page.keyboard.press("Enter")
    page.locator(".ask").wait_for()
    page.locator(".review").evaluate(STOPWATCH)
    for _ in range(PRESSES):
        page.keyboard.press("n")
        page.wait_for_timeout(GAP_MS)
    waits, receipts = page.evaluate("waits"), []
    page.get_by_text("All saved").wait_for()
    for _ in range(20):
        began = time.perf_counter()
        page.locator(".review").evaluate(CLICK_UNTIL_SAVED)
        receipts.append(1000 * (time.perf_counter() - began))
    cuts = statistics.quantiles(waits, n=20)
    return cuts[9], cuts[18], statistics.median(receipts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    coders = read_records(parser.parse_args().coders)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        server = Server(Path(folder)).start()

        def new_page() -> Page:
            page = browser.new_page(viewport={"width": 1400, "height": 1000})
            page.set_default_timeout(300_000)
            return page

        try:
            print(f"Launch to first points: {first_points(server, new_page()):.2f} s")
            copies = {name: grown(records, 10) for name, records in coders.items()}
            corpora = {"1 copy": coders, "10 copies": copies, "all kinds": with_all_kinds(copies)}
            for name, records in corpora.items():
                project_of(records, Path(folder, f"{name}.doubleread"))
                median, tail, receipt = next_dispute(server, new_page(), name)
                print(
                    f"Key to next dispute, {name}: median {median:.0f} ms, 95th percentile "
                    f"{tail:.0f} ms; {receipt / median:.0f}× sooner than the receipt "
                    f"({receipt:.0f} ms)",
                    flush=True,
                )
        finally:
            server.close()


if __name__ == "__main__":
    main()
