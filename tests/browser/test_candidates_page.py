import json
import re

import pytest
from playwright.sync_api import expect

from doubleread.workflows.labelling.lexicons import lexicon_versions

TEXT = "😀 Mild fever, no cough. <b>Took</b> aspirin for the fever."
LEXICONS = "concept,role,term\nSIGN,,fever\nSIGN,,cough\nSIGN,pre-modifier,mild\nDRUG,,aspirin\n"
# Notes which candidate is on screen at each key press, before the widget hears of the press.
WITNESS = """
addEventListener("keydown", (event) => {
  const hosts = [...document.querySelectorAll("div")].filter((one) => one.shadowRoot);
  const root = hosts.map((one) => one.shadowRoot.querySelector(".labelling")).find(Boolean);
  const seen = JSON.parse(sessionStorage.seen ?? "[]");
  sessionStorage.seen = JSON.stringify([...seen, [root?.dataset.candidate ?? "", event.key]]);
}, true);
"""
ANSWERS = {
    "n": "negative",
    "i": "invalid",
    "1": "positive, before",
    "6": "positive, during + after",
}


@pytest.fixture
def make(server, jsonl, tmp_path, request):
    def project(documents):
        notes = {f"d{i:03}": (TEXT, [[7, 12, "SIGN"]]) for i in range(documents)}
        (tmp_path / "lexicons.csv").write_text(LEXICONS)
        return server.project(request.node.name[5:40], jsonl("original", notes))

    return project


def all_saved(page):
    expect(page.locator(".saved")).to_have_text("✓ All saved")


def test_fast_keys_and_a_reload_each_count_once_for_what_was_on_screen(
    server, page, make, tmp_path
):
    project = make(60)
    labelling = project.labelling
    labelling.add_lexicons(tmp_path / "lexicons.csv")
    labelling.assign(["Kim", "Leopoldine"], concepts="SIGN")
    labelling.label(labelling.candidates().candidate, "invalid", coder="Leopoldine")
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.add_init_script(WITNESS)
    page.goto(server.url("candidates", project=project.path.stem, view="label"))
    expect(page.get_by_role("button", name="Start")).to_be_visible()
    received.clear()  # only the question of who is there may name the other coder
    page.get_by_role("button", name="I am Kim").click()
    expect(page.locator(".ask")).to_be_visible()
    for _ in range(2):
        for i, key in enumerate(list(ANSWERS) * 14):
            if i == 50:  # the connection fails unnoticed, so only the browser has the last keys
                page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
            page.keyboard.press(key)
            page.wait_for_timeout(30)
        expect(page.locator(".saved")).to_contain_text("not yet saved")
        page.reload()
        expect(page.locator(".ask")).to_contain_text("as SIGN?")
    all_saved(page)
    pressed = page.evaluate("JSON.parse(sessionStorage.seen)")
    expected = [[int(candidate), ANSWERS[key]] for candidate, key in pressed if candidate]
    stored = labelling.history().query("coder == 'Kim'")[::-1]
    assert stored[["candidate", "answer"]].values.tolist() == expected
    assert len(dict(expected)) == len(expected) >= 60

    page.keyboard.type("uu")
    expect(page.locator(".labelling")).to_have_attribute("data-candidate", str(expected[-2][0]))
    all_saved(page)
    assert labelling.progress().labelled_a[0] == len(expected) - 2
    assert b"aspirin" in b"".join(received)
    assert b"Leopoldine" not in b"".join(received)


def test_from_a_lexicon_file_to_a_settled_difference(server, page, make, tmp_path):
    project = make(1)
    labelling = project.labelling
    page.goto(server.url("lexicons", project=project.path.stem))
    page.locator("input[type=file]").set_input_files(tmp_path / "lexicons.csv")
    page.get_by_role("button", name="Use this file").click()
    expect(page.get_by_text("marks 0 of this lexicon’s 1 match (")).to_be_visible()
    expect(page.get_by_text("<b>Took</b> aspirin")).to_be_visible()
    page.get_by_role("radio", name="Snap a layer").click()
    page.get_by_role("button", name="Make the snapped layer").click()
    expect(page.get_by_text("Made the layer")).to_be_visible()
    page.get_by_role("button", name="Have the other matches labelled").click()
    for label, name in (("First coder", "Kim"), ("Second coder", "Lee")):
        page.get_by_role("textbox", name=label).fill(name)
        page.keyboard.press("Tab")
    page.get_by_role("button", name="Assign", exact=True).click()
    expect(page.get_by_text("Assignment 1: 3 candidates in 1 document")).to_be_visible()
    expect(page.locator(".lead")).to_have_text(
        "Kim and Lee have both labelled 0 of 3 candidates. No differences to settle."
    )
    labelling.label([2, 3, 4], "positive", coder="Lee")

    page.goto(page.locator("code").inner_text())
    page.get_by_role("textbox", name="Your name").fill("Kim")
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".ask")).to_contain_text("“aspirin” as DRUG?")
    page.keyboard.type("this is typing")
    expect(page.get_by_text("That looks like typing")).to_be_visible()
    page.get_by_role("button", name="P positive").click()
    expect(page.locator(".ask")).to_have_text("You have labelled all of DRUG.")
    page.keyboard.press("n")
    expect(page.get_by_text("Refused, because no candidate was on screen: 1 key")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".ask")).to_contain_text("“cough” as SIGN?")
    page.keyboard.type("spn")
    page.get_by_role("button", name="Settle your differences").click()

    negative = page.locator(".version", has_text="negative")
    page.keyboard.press(negative.locator("kbd").inner_text())
    expect(page.get_by_text("1 of 1 settled")).to_be_visible()
    project.export(tmp_path / "out.jsonl", layer="labelled", format="jsonl")
    written = json.dumps(json.loads((tmp_path / "out.jsonl").read_text("utf-8")))
    assert re.findall("positive|negative", written) == ["positive", "negative"] + ["positive"] * 2
    page.goto(server.url("lexicons", project=project.path.stem, concept="SIGN", layer="labelled"))
    page.get_by_role("button", name="fever", exact=True).click()
    expect(page.get_by_role("heading", name="“fever”")).to_be_visible()
    page.goto(server.url("candidates", project=project.path.stem, view="agreement"))
    expect(page.get_by_text("66.7% got the same label")).to_be_visible()
    page.get_by_role("button", name="SIGN", exact=True).click()
    expect(page.get_by_text("Kim: negative · Lee: positive · settled")).to_be_visible()


def test_saving_a_shipped_lexicon_unedited_changes_nothing(server, page, make):
    project = make(1)
    project.labelling.add_lexicons()
    before = lexicon_versions(project.path)
    for concept in ("HYPERTENSION high bp", "MEDICATION"):
        page.goto(server.url("lexicons", project=project.path.stem, view="edit", concept=concept))
        page.get_by_role("button", name="Save the lexicon").click()
        expect(page.get_by_text("There was nothing new to save.")).to_be_visible()
    assert lexicon_versions(project.path) == before


def test_a_large_layer_is_previewed_only_when_asked(server, page, make, tmp_path):
    project = make(201)
    project.labelling.add_lexicons(tmp_path / "lexicons.csv")
    page.goto(server.url("lexicons", project=project.path.stem, view="snap"))
    expect(page.get_by_role("button", name="Make the snapped layer")).to_be_visible()
    expect(page.locator(".lead")).to_have_count(0)
    page.get_by_text("See what snapping would do").click()
    expect(page.locator(".lead")).to_contain_text("201 spans fit a match; 201 get new boundaries")
