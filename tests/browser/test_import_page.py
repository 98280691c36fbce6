"""The preview of an import, and the choices in it."""

import json

from playwright.sync_api import expect

from tests.formats.helpers import annotation, lines, region, task, workbook, zipped

TEXT = "fever and cough"


def upload(page, server, name, files):
    page.goto(server.url(project=name))
    payloads = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        for name, content in files.items()
    ]
    page.locator("input[type=file]:not([webkitdirectory])").first.set_input_files(payloads)


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def confirm(page, name):
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.get_by_role("button", name=f"Import into “{name}”").click()
    expect(page.get_by_text("Imported 1 document.")).to_be_visible()


def test_a_manager_names_merges_and_skips_and_need_not_say_it_again(page, server):
    project = server.project("weekly")
    brat = {"ana/d.txt": TEXT, "ana/d.ann": "T1\tSign 0 5\tfever\nT2\tSign 1 4\tcough\n"}
    tasks = [task(1, TEXT, annotation(2, region(0, 5, "fever", "SIGN")))]
    files = {"ana.zip": zipped(brat), "export.json": json.dumps(tasks).encode()}
    upload(page, server, "weekly", files)

    expect(page.get_by_text("d.ann, line 2: The span 1-4")).to_be_visible()
    page.get_by_text("Import the rest, without the wrong spans").click()
    expect(page.get_by_text("spelled almost alike")).to_be_visible()
    type_in(page, "Coder of export json user 2", "ben")
    expect(page.get_by_text("“user 2” is imported as “ben”")).to_be_visible()
    page.get_by_text("Rename, merge or leave out concepts").click()
    type_in(page, "Name of SIGN", "Sign")
    expect(page.get_by_text("Concepts: Sign.")).to_be_visible()
    confirm(page, "weekly")
    assert list(project.info()["layer"]) == ["ana", "ben"]
    assert project.disputes().empty

    upload(page, server, "weekly", {"export.json": files["export.json"]})
    expect(page.get_by_text("in the project already")).to_be_visible()


def test_a_column_that_was_not_guessed_can_be_chosen(page, server):
    project = server.project("columns")
    book = workbook(Spans=[["id", "start", "end", "Befund"], ["d", 0, 5, "Sign"]])
    texts = lines({"id": "d", "text": TEXT}).encode()
    upload(page, server, "columns", {"ana.xlsx": book, "texts.jsonl": texts})

    expect(page.get_by_text("The table has no column “concept”")).to_be_visible()
    page.get_by_role("combobox", name="Column Befund").click()
    page.get_by_role("option", name="concept", exact=True).click()
    expect(page.get_by_text("Concepts: Sign.")).to_be_visible()
    confirm(page, "columns")
    assert project.info().iloc[0]["spans"] == 1
