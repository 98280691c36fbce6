"""How long each page and view takes to answer a click, as the corpus grows.

python -m benchmarks.clicks FIRST.jsonl SECOND.jsonl

The projects are those of `scale`. Each view is opened twice. At 100 times, only Compare and Review
are.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.corpora import enlarged, project_of, read_records
from tests.browser.conftest import QUIET, Server

# From the press to the last frame in which the server or the browser was still at work.
STOPWATCH = """() => {
  window.answered = new Promise((done) => addEventListener("pointerdown", (press) => {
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
  }, { once: true, capture: true }));
}"""


def is_preparing(server: Server) -> bool:
    search = ["pgrep", "-P", str(server.process.pid), "-f", "workflows.preparing"]
    return subprocess.run(search, capture_output=True, check=False).returncode == 0


def clicks(page: Page, only: tuple[str, ...]):
    """Each click's name and seconds, until its page is drawn."""

    def timed(action) -> float:
        page.evaluate(STOPWATCH)
        action()
        return page.evaluate("answered")

    for link in page.get_by_test_id("stSidebarNavLink").all()[::-1]:
        title = link.inner_text().split("\n")[-1]
        if only and title not in only:
            continue
        yield title, timed(link.click)
        if title == "Compare":
            for name, choice in (("Order", "By document id"), ("Order", "Most disputes first")):
                page.get_by_role("combobox", name=name).click()
                yield f"{title}, {choice}", timed(page.get_by_role("option", name=choice).click)
        views = page.get_by_role("radiogroup", name="View", exact=True).get_by_role("radio")
        for view in [] if only else [*views.all()[1:], *views.all()[:1]]:
            yield f"{title}, {view.inner_text()}", timed(view.click)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10, 100])
    parser.add_argument("--concepts", type=int, default=100, help="0 keeps the corpus's own")
    parser.add_argument("--kept", type=Path, help="the folder in which `scale` kept its projects")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = given.kept or Path(name)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for size in given.sizes:
            if not (path := folder / f"times {size}.doubleread").exists():
                project_of(enlarged(read_records(given.coders), size, given.concepts), path)
            server = Server(folder).start()
            try:
                page = browser.new_page(viewport={"width": 1400, "height": 1000})
                cookie = {"name": "doubleread_reviewer", "value": "benchmark", "url": server.url()}
                page.context.add_cookies([cookie])
                began = time.perf_counter()
                page.goto(server.url(project=path.stem))
                page.get_by_role("button", name="New project").wait_for()
                opened = time.perf_counter() - began
                time.sleep(5)
                while is_preparing(server):
                    time.sleep(0.5)
                print(
                    f"{size}×: open in {opened:.1f} s, ready in {time.perf_counter() - began:.0f} s"
                )
                only = ("Compare", "Review") if size > 10 else ()
                first, again = (dict(clicks(page, only)) for _ in range(2))
                for click, seconds in first.items():
                    print(f"  {click}: {seconds:.2f} s, then {again[click]:.2f} s", flush=True)
            finally:
                server.close()


if __name__ == "__main__":
    main()
