import re

import pytest
from playwright.sync_api import expect

HEBREW = "לחולה חום גבוה ושיעול"
EDGES = """(ribbon, words) => {
  const node = ribbon.closest(".line").querySelector(".words").firstChild;
  const range = new Range(), at = node.data.indexOf(words);
  range.setStart(node, at);
  range.setEnd(node, at + words.length);
  const parts = [range, ...ribbon.querySelectorAll(".bar")];
  return parts.map((part) => part.getBoundingClientRect()).map((box) => [box.left, box.right]);
}"""


@pytest.fixture
def pair(server, jsonl, request):
    scattered = {"fragments": [[3, 12], [21, 25]], "label": "PAIN", "note": "which joint?"}
    ana = {
        "one": ("fever and dry cough", [[0, 5, "SIGN"], [10, 19, "SIGN"]]),
        "two": ("😀😀 left knee and hip pain", [scattered]),
        "three": (HEBREW, [[6, 14, "HEAT"]]),
    }
    ben = {key: (text, []) for key, (text, _) in ana.items()}
    ben["one"][1].append([14, 19, "SIGN"])
    server.project(request.node.name[:30], jsonl("ana", ana), jsonl("ben", ben))
    return request.node.name[:30]


def test_keys_step_through_documents_and_the_address_follows(server, page, new_page, pair):
    page.goto(server.url("compare", project=pair))
    current = page.locator(".card.current")
    expect(page.get_by_text("ana and ben differ in 4 places")).to_be_visible()
    expect(current).to_contain_text("1. Marked by one only")
    for key, expected in [
        ("ArrowRight", "2. Boundary"),
        ("j", "HEAT"),
        ("ArrowLeft", "2. Boundary"),
    ]:
        page.keyboard.press(key)
        expect(current).to_contain_text(expected)
    dispute = current.get_attribute("data-key")
    expect(page).to_have_url(re.compile(f"dispute={dispute}"))
    other = new_page()
    other.goto(server.url("compare", project=pair, dispute=dispute))
    expect(other.locator(".card.current")).to_contain_text("dry cough")


def test_filters_and_search(server, page, pair):
    page.goto(server.url("compare", project=pair, kind="boundary"))
    expect(page.get_by_text("The filter finds 1 dispute in 1 document.")).to_be_visible()
    expect(page.locator(".card")).to_have_count(1)
    page.goto(server.url("compare", project=pair))
    page.get_by_role("textbox", name="Search").press_sequentially("KNEE\n")
    expect(page.locator(".card", has_text="which joint?")).to_be_visible()
    expect(page.locator(".shade.found")).to_have_count(1)


@pytest.mark.parametrize(
    ("document", "words", "bar"),
    [("two", "left knee", 1), ("two", "pain", 2), ("three", "חום גבוה", 1)],
)
def test_ribbons_lie_under_their_words(server, page, jsonl, request, document, words, bar):
    name = f"ribbons {document} {bar}"
    scattered = {"fragments": [[3, 12], [21, 25]], "label": "PAIN"}
    ana = {
        "two": ("😀😀 left knee and hip pain", [scattered]),
        "three": (HEBREW, [[6, 14, "HEAT"]]),
    }
    server.project(name, jsonl("ana", ana), jsonl("ben", {k: (t, []) for k, (t, _) in ana.items()}))
    page.goto(server.url("compare", project=name, document=document))
    expect(page.locator(".words")).to_have_attribute("dir", "rtl" if document == "three" else "ltr")
    page.evaluate("document.fonts.ready")
    edges = page.locator(".ribbon").evaluate(EDGES, words)
    assert edges[bar] == pytest.approx(edges[0], abs=2)


@pytest.mark.slow
def test_users_text_stays_text_on_every_page(server, page, jsonl):
    """The page's fixture also fails on any request to another host."""
    image, tag = "![x](/probe.png)", "<img src=/probe.png> $x$ :red[y] **z**"
    text = f"{image} {tag} fever"
    project = server.project("markup")
    for coder, start in ((image, 0), (tag, 17)):
        spans = [{"start": start, "end": len(text), "label": image + tag, "note": tag}]
        documents = {f"{image}{i}": (f"{text} {i}", spans) for i in range(20)}
        project.import_files(jsonl("file", documents), coder=coder)
    project.sweep(lambdas=[0, 100], refits=19, part_of_speech="none")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    views = [("experiments", view) for view in ("curves", "concepts", "document", "paper")]
    for name, view in [("", ""), ("compare", ""), ("agreement", ""), ("coders", ""), *views]:
        page.goto(server.url(name, project="markup", view=view))
        expect(page.get_by_test_id("stMain").locator(".doubleread").first).to_be_visible()
        expect(page.get_by_test_id("stMain")).to_contain_text(tag)
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.locator("img[src*=probe], .katex")).to_have_count(0)
    assert not [url for url in requested if url.endswith("/probe.png")]


def test_empty_states_say_what_to_do(server, page):
    server.project("empty")
    for name in ("compare", "agreement", "coders", "experiments"):
        page.goto(server.url(name, project="empty"))
        expect(page.get_by_role("button", name="Go to import")).to_be_visible()
    page.goto(server.url(project="../elsewhere"))
    expect(page.get_by_text("Choose one from the list")).to_be_visible()


def test_a_long_document_gets_its_ribbons_wherever_it_is_read(server, page, jsonl):
    text = "".join(f"line {i:04} has fever\n" for i in range(900))
    spans = [[20 * i + 14, 20 * i + 19, "SIGN"] for i in range(900)]
    coders = jsonl("ana", {"d": (text, spans)}), jsonl("ben", {"d": (text, spans[1:-1])})
    server.project("very long", *coders)
    page.goto(server.url("compare", project="very long"))
    expect(page.locator(".line").first.locator(".ribbon.current")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".line").last.locator(".ribbon.current .bar")).to_be_in_viewport()
    middle = page.locator(".line").nth(450)
    expect(middle.locator(".ribbon")).to_have_count(0)
    middle.scroll_into_view_if_needed()
    expect(middle.locator(".ribbon")).to_have_count(1)
    page.get_by_role("textbox", name="Search").press_sequentially("has\n")
    expect(page.locator(".line").first.locator(".shade.found")).to_have_count(1)
    far = page.locator(".line").nth(200)
    expect(far.locator(".shade")).to_have_count(0)
    far.scroll_into_view_if_needed()
    expect(far.locator(".shade.found")).to_have_count(1)


def test_a_linked_dispute_is_in_sight_and_readable_on_any_screen(server, page, jsonl):
    text = "".join(
        f"line {i:03} has asthma from the first week of her taking ASA\n" for i in range(90)
    )
    starts = [len(text) // 90 * i for i in range(90)]
    ana = [[at, at + len(text) // 90 - 1, "SIGN"] for at in starts]
    ben = [[end - 3, end, "DRUG"] for _, end, _ in ana]
    project = server.project(
        "sight", jsonl("ana", {"d": (text, ana)}), jsonl("ben", {"d": (text, ben)})
    )
    for width in (1024, 390):
        page.set_viewport_size({"width": width, "height": 1400})
        page.goto(server.url("compare", project="sight", dispute=project.disputes().id[121]))
        current = page.locator(".card.current")
        expect(current).to_contain_text("ana has an overlapping span")
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        expect(current).to_be_in_viewport(ratio=0.99)
        assert page.locator(".text").bounding_box()["width"] > 280

    page.set_viewport_size({"width": 1024, "height": 800})
    page.goto(server.url("agreement", project="sight"))
    expect(page.get_by_test_id("stMetric")).to_have_count(5)
    parts = page.get_by_test_id("stMetric").locator("div, p")
    assert parts.evaluate_all("all => all.filter(p => p.scrollWidth > p.clientWidth + 1)") == []
