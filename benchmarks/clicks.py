"""How long each page and view takes to answer a click, as the corpus grows.

python -m benchmarks.clicks FIRST.jsonl SECOND.jsonl [THIRD.jsonl gold.jsonl]

The corpus grows as in `scale`, and gets decisions, candidates and a run. Each view is opened twice.
At 100 times, only Compare and Review are, with two coders.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import states
from benchmarks.browser import CHROMIUM
from benchmarks.corpora import enlarged, project_of, read_records
from tests.browser.conftest import QUIET, Server

EVERY_PAGE_UP_TO = 10
MENUS = {
    "Compare": [("Order", "By document id"), ("Order", "Most disputes first")],
    "Review": [("Order", "Largest groups first"), ("Order", "Document by document")],
}
# From the press to the last frame in which the server or the browser was still at work.
STOPWATCH = """() => {
  const pressed = Promise.race(["pointerdown", "keydown"].map((kind) =>
    new Promise((done) => addEventListener(kind, done, { once: true, capture: true }))));
  window.answered = new Promise((done) => pressed.then((press) => {
    let [busy, last, ran] = [press.timeStamp, press.timeStamp, false];
    const look = () => {
      const now = performance.now();
      const running = document.querySelector("[data-test-script-state=running]");
      const undrawn = document.querySelector("[data-testid=stSkeleton], .plot:not(:has(svg))");
      ran ||= Boolean(running);
      if (running || undrawn || now - last > 50) busy = now;
      last = now;
      if (now - busy > (ran ? 400 : 1500)) done((busy - press.timeStamp) / 1000);
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }));
}"""


def clicks(page: Page, only: tuple[str, ...], search: str) -> Iterator[tuple[str, float]]:
    """Each click's name and seconds, until its page is drawn."""

    def timed(action: Callable[[], None]) -> float:
        page.evaluate(STOPWATCH)
        action()
        return page.evaluate("answered")

    for link in page.get_by_test_id("stSidebarNavLink").all()[::-1]:
        title = link.inner_text().split("\n")[-1]
        if only and title not in only:
            continue
        yield title, timed(link.click)
        if title == "Review":
            page.get_by_role("button", name="Filter and order").click()
        for menu, choice in MENUS.get(title, ()):
            page.get_by_role("combobox", name=menu).click()
            yield f"{title}, {choice}", timed(page.get_by_role("option", name=choice).first.click)
        page.keyboard.press("Escape")
        if title == "Compare":
            for name, words in (("a search", search), ("no search", "")):
                (box := page.get_by_role("textbox", name="Search")).fill(words)
                yield f"{title}, {name}", timed(partial(box.press, "Enter"))
        views = page.get_by_role("radiogroup", name="View", exact=True).get_by_role("radio")
        for view in [] if only else [*views.all()[1:], *views.all()[:1]]:
            yield f"{title}, {view.inner_text()}", timed(view.click)


def build(path: Path, files: list[Path], size: int, concepts: int) -> None:
    layers = enlarged(read_records(files), size, concepts)
    pair = list(layers)[:2]
    if size > EVERY_PAGE_UP_TO:
        layers = {name: layers[name] for name in pair}
    project = project_of(layers, path)
    states.add_decisions(project, pair)
    if size <= EVERY_PAGE_UP_TO:
        states.add_labelling(project, pair[0])
        states.add_run(project, pair)


def measure(browser: Browser, path: Path, only: tuple[str, ...]) -> None:
    server = Server(path.parent).start()
    try:
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(120_000)
        cookie = {"name": "doubleread_reviewer", "value": "benchmark", "url": server.url()}
        page.context.add_cookies([cookie])
        began = time.perf_counter()
        page.goto(server.url(project=path.stem))
        page.get_by_role("button", name="New project").wait_for()
        print(f"{path.stem}: open in {time.perf_counter() - began:.1f} s")
        first, again = (dict(clicks(page, only, words)) for words in ("stroke", "placebo"))
    finally:
        server.close()
    for click, seconds in first.items():
        print(f"  {click}: {seconds:.2f} s, then {again[click]:.2f} s")
    times = [*first.values(), *again.values()]
    print(f"  {len(times)} clicks: median {median(times):.2f} s, slowest {max(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layers", nargs="+", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10, 100])
    parser.add_argument("--concepts", type=int, default=100, help="0 keeps the corpus's own")
    parser.add_argument("--keep", type=Path, help="a folder in which the projects stay")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        for size in given.sizes:
            if not (path := (given.keep or Path(name)) / f"times {size}.doubleread").exists():
                build(path, given.layers, size, given.concepts)
            measure(browser, path, ("Compare", "Review") if size > EVERY_PAGE_UP_TO else ())


if __name__ == "__main__":
    main()
