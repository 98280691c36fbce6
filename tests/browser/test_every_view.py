"""One walk through every view: users' text stays text, and it is accessible and fits 1024 px."""

import csv
import json
import random
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from doubleread.project.labelling import Labelling
from doubleread.risk.model import CLASSIFIED
from doubleread.taggers.tagger import Recipe
from tests.browser import mocks
from tests.browser.conftest import PATIENCE, SCREEN
from tests.browser.watching import Watched, fenced
from tests.tagger.corpus import train_for_the_app

pytestmark = pytest.mark.slow

# What the planted text would become, if it were read as HTML, Markdown or LaTeX.
MADE = "[href$='/planted'], [src$=planted], .katex, marquee"
AXE = """async () => {
  const hosts = [...document.querySelectorAll("*")].filter((one) => one.shadowRoot);
  const ours = [...hosts, ...document.querySelectorAll(".doubleread")];
  const { violations } = await axe.run(ours, { resultTypes: ["violations"] });
  return violations
    .filter((one) => ["serious", "critical"].includes(one.impact))
    .map((one) => [one.id, one.nodes[0].html.slice(0, 120), one.nodes[0].failureSummary]);
}"""
# The page itself if it scrolls sideways, and any figure that is cut off.
TOO_WIDE = """() =>
  [...document.querySelectorAll("[data-testid=stMain], [data-testid=stMetricValue] *")]
    .filter((node) => node.clientWidth && node.scrollWidth > node.clientWidth + 1)
    .map((node) => node.innerText.slice(0, 40))"""


@pytest.fixture
def stranger():
    with mocks.serving(mocks.Stranger) as server:
        yield server


def planted(name, stranger):
    url = f"{stranger.url}/planted"
    return f"={name} ![]({url}) <img src={url}> <a href={url}>a</a> $x^2$ <marquee> {url}"


def fill(project, folder, plant):
    """Synthetic notes in which everything that a user can name or write holds the planted text."""
    coders, words = [plant(name) for name in "ABC"], [plant("w"), "fever", "rash", "diabetes"]
    concepts = [plant("X"), plant("Y"), plant("X"), CLASSIFIED[0]]
    for number, coder in enumerate(coders):
        dice, lines = random.Random(number), []
        for i in range(20):
            text = f"{i}. {', then '.join(words)} and HbA1c 8.1."
            spans = [
                {"start": text.index(word), "end": text.index(word) + len(word), "label": concept}
                | {"note": plant("note"), "attributes": {plant("key"): plant("value")}}
                for word, concept in zip(words, concepts, strict=True)
                if dice.random() < (0.95, 0.4, 0.8)[number]
            ]
            record = {"id": plant(i), "text": text, "label": spans, plant("field"): plant(i % 2)}
            lines.append(json.dumps(record))
        (folder / "coder.jsonl").write_text("\n".join(lines))
        project.import_files(folder / "coder.jsonl", coder=coder, batch=plant("batch"))
    project.import_files(folder / "coder.jsonl", coder=plant("R"), reference=True)
    project.review.set_guideline(concepts[0], plant("guideline"))
    disputes = project.disputes().id
    project.review.decide(disputes[0], reviewer=plant("Kim"), comment=plant("comment"), spans=[])
    project.review.flag(disputes[1], reviewer=plant("Lee"), comment=plant("comment"))
    question, said = project.guideline.questions().id[0], {"text": plant("t"), "why": plant("why")}
    project.guideline.answer(question, reviewer=plant("Kim"), **said)
    project.select({plant("field"): [plant(0), plant(1)]}, exclude=plant(19))
    project.review.suggestions()
    project.review.suspects()
    labelling = Labelling(project.path)
    labelling.build_lexicons(coders[0])
    labelling.assign([plant("Kim"), plant("Lee")], highlights=coders[1], time=False)
    candidates = labelling.candidates()
    first = candidates.candidate[candidates.status != "highlight"][:2]
    labelling.label(first, "positive", coder=plant("Kim"))
    labelling.label(first, "negative", coder=plant("Lee"))
    train_for_the_app(project, Recipe(coders[0], language="other"))
    project.sweep(lambdas=[0, 100], repeats=2, refits=0, part_of_speech="none", jobs=1, l2=1.0)


def downloads(page):
    for button in page.get_by_test_id("stDownloadButton").locator("button:visible").all():
        with page.expect_download() as download:
            button.click()
        yield download.value


def barriers(page):
    """What axe-core finds serious in our own widgets, light and dark."""
    if not (widget := page.locator(".doubleread").first).count():
        return
    if page.evaluate("!window.axe"):
        page.evaluate(Axe().axe_script)
    for scheme in ("dark", "light"):
        ink = widget.evaluate("one => getComputedStyle(one).color")
        page.emulate_media(color_scheme=scheme)
        expect(widget).not_to_have_css("color", ink)
        yield from ((scheme, *barrier) for barrier in page.evaluate(AXE))


def test_no_view_asks_another_host_or_bars_anybody(own_server, browser, stranger, tmp_path):
    server = own_server(command=(*fenced(tmp_path / "log"), "app", "--port"))
    fill(server.project("planted"), tmp_path, lambda name: planted(name, stranger))
    home, asked, seen, cells, barred = f"http://127.0.0.1:{server.port}/", [], {}, [], []

    def abort(route):
        asked.append(route.request.url)
        route.abort()

    # The app's content security policy would hide what this test looks for.
    screen = SCREEN | {"viewport": {"width": 1024, "height": 2400}}
    with browser.new_context(bypass_csp=True, **screen) as context:
        context.set_default_timeout(PATIENCE)
        context.route(lambda url: not url.startswith((home, "blob:", "data:", "file:")), abort)
        name = quote(planted("Kim", stranger))
        context.add_cookies([{"name": "doubleread_reviewer", "value": name, "url": home}])
        watched = Watched(page := context.new_page())
        watched.open(server.url(project="planted"))
        upload = {"name": "![](planted) $x^2$ <marquee>.jsonl", "mimeType": "text/plain"}
        upload["buffer"] = (tmp_path / "coder.jsonl").read_bytes()
        page.locator("input[type=file]:not([webkitdirectory])").first.set_input_files(upload)
        page.get_by_text("It is more of the work of").click()
        expect(page.get_by_text("Read as:")).to_be_visible()
        for i, title in enumerate(watched.menu()):
            if i:
                watched.after(page.get_by_test_id("stSidebarNavLink").nth(i).click)
            for view in watched.views():
                for closed in page.locator("details:not([open]) > summary:visible").all()[::-1]:
                    closed.dispatch_event("click")
                for download in downloads(page):
                    download.save_as(file := tmp_path / download.suggested_filename)
                    if file.suffix == ".csv":
                        rows = csv.reader(file.read_text(encoding="utf-8-sig").splitlines())
                        cells += [cell for row in rows for cell in row]
                    elif file.suffix == ".html":
                        with context.new_page() as report:
                            report.goto(file.as_uri())
                            assert report.locator(MADE).count() == 0, file.name
                broken = page.get_by_test_id("stException").or_(page.locator(MADE))
                assert (broken.all_inner_texts(), asked) == ([], []), (title, view)
                barred += [(title, view, *barrier) for barrier in barriers(page)]
                barred += [(title, view, "too wide", text) for text in page.evaluate(TOO_WIDE)]
                seen[title, view] = page.get_by_role("main").get_by_text("<marquee>").count()
        page.evaluate("url => { new Image().src = url; }", f"{stranger.url}/control")
        page.wait_for_event("requestfailed")

    assert asked == [f"{stranger.url}/control"], "only the control, which shows that we would see"
    assert (stranger.asked, (tmp_path / "log").read_text()) == ([], "")
    assert len(seen) > 20
    assert not barred, "\n".join(map(str, barred))
    assert {title for title, _ in seen} == {title for (title, _), count in seen.items() if count}
    assert any(cell.startswith("'=") for cell in cells)
    assert not [cell for cell in cells if cell.startswith("=")]


def test_the_browser_is_told_to_refuse_other_hosts_as_well(server, browser, stranger):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.url("_stcore/health"))
        with page.expect_console_message(lambda said: "Content Security Policy" in said.text):
            page.evaluate("url => { new Image().src = url; }", stranger.url)
    assert stranger.asked == []
