"""A lexicon or a note that is not UTF-8 is asked about, as an import's files are."""

from playwright.sync_api import expect

from doubleread.workflows.labelling.lexicons import project_lexicons
from tests.formats.helpers import lines


def upload(page, name, content):
    payload = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator("input[type=file]").set_input_files(payload)


def test_a_lexicon_is_saved_in_the_encoding_that_was_chosen(page, server, tmp_path):
    work = tmp_path / "ana.jsonl"
    work.write_text(lines({"id": "d", "text": "ból głowy", "label": [[0, 9, "S"]]}), "utf-8")
    server.project("Polish terms", work)
    page.goto(server.url("lexicons", project="Polish terms"))
    upload(page, "terms.csv", "concept,term\nS,ból głowy\n".encode("cp1250"))
    page.get_by_text("Central European (Windows): “ból głowy”").click()
    page.get_by_role("button", name="Use this file").click()
    expect(page.get_by_role("row", name="ból głowy 1 1")).to_be_visible()


def test_a_note_is_read_in_the_encoding_that_was_chosen(page, server):
    server.project("One note")
    page.goto(server.url("risk-factors", project="One note", **{"from": "file"}))
    upload(page, "note.txt", "She runs a café and has diabetes.".encode("cp1252"))
    page.get_by_text("Western European (Windows)").click()
    expect(page.get_by_text("She runs a café and has")).to_be_visible()


def test_an_encoding_that_is_not_offered_can_be_named(page, server):
    project = server.project("Baltic terms")
    page.goto(server.url("lexicons", project="Baltic terms"))
    upload(page, "terms.csv", "concept,term\nS,sāpes\n".encode("cp1257"))
    page.get_by_role("textbox", name="Another encoding").fill("cp1257")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Use this file").click()
    expect(page.get_by_text("New or changed: 1 lexicon")).to_be_visible()
    assert project_lexicons(project.path)[0].terms[0].text == "sāpes"
