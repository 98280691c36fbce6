"""Answers, attributes and relations in Review and Compare."""

import json

from playwright.sync_api import expect

from tests.browser.test_review_page import all_saved, begin
from tests.review.conftest import TEXT

COUGH = {"start": 31, "end": 36, "label": "SIGN"}


def write(folder, coder, smoker, fever, attributes, relation):
    """Two synthetic notes. Each has a question, and the first a span and a relation in dispute."""
    spans = [
        {"start": 0, "end": 7, "label": "DRUG"},
        {"start": fever, "end": 22, "label": "SIGN", "attributes": {"when": "today"} | attributes},
        COUGH,
    ]
    records = [
        {"id": "d1", "text": TEXT, "label": spans, "relations": [relation]},
        {"id": "d2", "text": "Smokes a pipe.", "label": []},
        {"id": "d3", "text": "Gave up smoking.", "label": []},
    ]
    answered = (
        r | {"answers": {"smoker": value}} for r, value in zip(records, smoker, strict=True)
    )
    (folder / f"{coder}.jsonl").write_text("\n".join(map(json.dumps, answered)))
    return folder / f"{coder}.jsonl"


def study(server, name, folder):
    treats = {"source": 0, "type": "treats", "target": 1}
    causes = {"source": 0, "type": "causes", "target": 1}
    return server.project(
        name,
        write(folder, "ana", ["yes", "yes", "former"], 17, {"status": "absent"}, treats),
        write(folder, "ben", ["no", "no", "former"], 12, {"status": "present"}, causes),
    )


def version_with(page, words):
    """The key of the version that holds these words."""
    return page.locator(".version", has_text=words).locator("kbd").inner_text()


def test_all_three_are_settled_by_keyboard_and_exported_after_a_restart(own_server, page, tmp_path):
    server = own_server()
    project = study(server, "three", tmp_path)
    begin(server, page, project)
    ask, keys = page.locator(".ask"), page.keyboard

    expect(page.locator(".question")).to_contain_text("All agree on when: today")
    expect(page.locator(".version").first).not_to_contain_text("today")
    longer = version_with(page, "mild fever")
    keys.press("e")
    keys.press(longer)
    keys.press("=")
    keys.type("a")
    keys.press("Enter")

    expect(ask).to_contain_text("smoker. Which is right?")
    expect(page.locator(".review .text")).to_contain_text(TEXT)
    all_saved(page)
    keys.press("e")
    page.get_by_label("Answer", exact=True).select_option("former")
    keys.press("Enter")

    expect(ask).to_contain_text("relation")
    expect(page.locator(".version").first).to_contain_text("mild fever")
    all_saved(page)
    keys.press("e")
    while page.get_by_label("Type").input_value() != "treats":
        keys.press("ArrowDown")
    keys.press("ArrowLeft")
    keys.press("Enter")

    expect(ask).to_contain_text("d2")
    keys.press(version_with(page, "yes"))
    expect(ask).to_contain_text("All done")
    all_saved(page)

    server.kill()
    page.goto(server.start().url(project="three"))
    page.get_by_role("button", name="Prepare the export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 3 documents").click()
    first, second, third = map(json.loads, download.value.path().read_text("utf-8").splitlines())
    assert [record["answers"] for record in (first, second, third)] == [
        {"smoker": value} for value in ("former", "yes", "former")
    ]
    attributes = {"status": "absent", "when": "today"}
    assert first["label"][1] == {"start": 12, "end": 22, "label": "SIGN", "attributes": attributes}
    assert first["relations"] == [{"source": 1, "type": "treats", "target": 0}]


def test_answers_are_settled_as_a_group_and_a_relation_is_added(server, page, tmp_path):
    project = study(server, "grouped answers", tmp_path)
    begin(server, page, project, topic="smoker")
    page.keyboard.press("l")
    expect(page.get_by_label("To")).to_have_value("“cough” (SIGN)")
    page.keyboard.press("Enter")
    all_saved(page)
    page.keyboard.press("g")
    expect(page.locator(".member")).to_have_count(2)
    page.keyboard.press(version_with(page, "no"))
    expect(page.locator(".ask")).to_contain_text("The review still has 1 dispute open")
    all_saved(page)
    assert list(project.review.history().result) == [
        "smoker: no",
        "smoker: no",
        "causes from “aspirin” to “cough”",
    ]


def test_a_number_is_its_own_key_and_a_relation_can_be_removed(server, page, tmp_path):
    treats = {"source": 0, "type": "treats", "target": 1}
    project = server.project(
        "numbers",
        write(tmp_path, "ana", ["2", "4", "1"], 17, {}, treats),
        write(tmp_path, "ben", ["1", "3", "1"], 17, {}, treats),
    )
    begin(server, page, project)
    page.keyboard.press("l")
    page.get_by_role("button", name="Remove it").click()
    page.keyboard.type("24", delay=300)
    expect(page.locator(".ask")).to_contain_text("All done")
    assert list(project.review.history().result) == ["smoker: 4", "smoker: 2", "nothing"]


def test_compare_shows_a_spans_relations_when_it_is_selected(server, page, tmp_path):
    study(server, "compared links", tmp_path)
    page.goto(server.url("compare", project="compared links"))
    expect(page.get_by_text("2 of the kind “answer” and 1 of the kind “relation”")).to_be_visible()
    links = page.locator(".links li")
    expect(links).to_have_text(
        [
            "causes from “aspirin” to “mild fever” (ben)",
            "treats from “aspirin” to “fever” (ana)",
        ]
    )
    page.goto(server.url("compare", project="compared links", topic="smoker"))
    expect(page.get_by_text("The filter finds 2 disputes in 2 documents")).to_be_visible()
    expect(page.locator(".card")).to_contain_text("smoker: yes")
    expect(links).to_have_count(0)
    page.locator(".ribbon").get_by_text("DRUG").click()
    expect(links).to_have_count(2)
