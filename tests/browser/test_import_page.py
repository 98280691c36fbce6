"""The preview of an import, and the choices in it."""

import json
import re

from playwright.sync_api import expect

from tests.browser.test_double_clicks_tools import settled
from tests.browser.test_main_job import POINTS, go_to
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


def confirm(page, name, documents="1 document"):
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.get_by_role("button", name=f"Import into “{name}”").click()
    expect(page.get_by_text(f"Imported {documents}.")).to_be_visible()


def test_a_manager_names_merges_and_skips_and_need_not_say_it_again(page, server):
    project = server.project("weekly")
    brat = {"ana/d.txt": TEXT, "ana/d.ann": "T1\tSign 0 5\tfever\nT2\tSign 1 4\tcough\n"}
    tasks = [task(1, TEXT, annotation(2, region(0, 5, "fever", "SIGN")))]
    files = {"ana.zip": zipped(brat), "export.json": json.dumps(tasks).encode()}
    upload(page, server, "weekly", files)

    expect(page.get_by_text("d.ann, line 2: The span 1-4")).to_be_visible()
    page.get_by_text("Leave them out, and import the rest").click()
    expect(page.get_by_text("spelled almost alike")).to_be_visible()
    type_in(page, "Coder of export json user 2", "ben")
    expect(page.get_by_role("row", name="ben coder 1")).to_be_visible()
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


def test_each_question_is_one_click_and_is_not_asked_again(page, server):
    project = server.project("asked")

    def table(*rows):
        listed = "".join(f"{document};{coder};0;3;S;ból {document}\n" for document, coder in rows)
        return {"spans.csv": f"document;coder;start;end;concept;text\n{listed}".encode("cp1250")}

    upload(page, server, "asked", table(("a", "ana"), ("a", "ben"), ("b", "ana")))
    page.get_by_text("Central European (Windows): “ból”").click()
    expect(page.get_by_text("“ben” has no row for 1 document: “b”.")).to_be_visible()
    expect(page.get_by_role("button", name="Import into")).to_have_count(0)
    page.get_by_text("Each coder read only").click()
    expect(page.get_by_role("row", name="ben coder 1 1")).to_be_visible()
    page.get_by_text("Every coder read every document").dblclick()
    expect(page.get_by_role("row", name="ben coder 2 1")).to_be_visible()
    confirm(page, "asked", "2 documents")
    assert project.agreement().f1[0] == 2 / 3

    upload(page, server, "asked", table(("c", "ana"), ("d", "ben")))
    expect(page.get_by_text("This was the answer in an earlier import.")).to_have_count(2)
    confirm(page, "asked", "2 documents")
    assert project.agreement().documents[0] == 4


def test_a_sheets_codes_are_asked_about(page, server):
    project = server.project("codes")
    upload(
        page, server, "codes", {"ana.csv": b"document;dx;dose\nn1;250.00;1.000\nn2;V58.61;0,5\n"}
    )
    page.get_by_text("One coder's answers").click()
    page.get_by_text("Numbers: “250.00” is 250").click()
    expect(page.get_by_role("row", name="ana coder 2 0")).to_be_visible()
    page.get_by_text("“250.00” stays as it is written").dblclick()
    settled(page)
    confirm(page, "codes", "2 documents")
    project.export(out := project.path.with_name("codes.csv"), layer="ana", format="wide")
    assert out.read_text().splitlines()[1].startswith('"n1","ana",1000,250.00')


def test_a_sheet_without_a_coder_is_asked_about_and_its_columns_are_shown(page, server):
    project = server.project("sheet")
    upload(page, server, "sheet", {"ana.csv": b"document,MRN,smoker\nn1,7,yes\nn2,8,no\n"})
    page.get_by_text("One coder's answers").click()
    expect(page.get_by_role("row", name="ana coder 2 0")).to_be_visible()
    expect(page.get_by_text("Questions: smoker.")).to_be_visible()
    expect(page.get_by_text("2 (2 answers)")).to_be_visible()
    page.get_by_text("Columns", exact=True).click()
    expect(page.get_by_text("MRN", exact=True)).to_be_visible()
    confirm(page, "sheet", "2 documents")
    assert "Kept: 2 answers." in project.imports().notices[0][0]


def test_a_file_that_was_downloaded_twice_is_no_new_coder(page, server):
    project = server.project("twice")
    work = lines({"id": "d", "text": TEXT, "label": [[0, 5, "S"]]}).encode()
    upload(page, server, "twice", {"ana.jsonl": work})
    confirm(page, "twice")
    upload(page, server, "twice", {"ana (1).jsonl": work})
    page.get_by_text("It is more of the work of “ana”").click()
    confirm(page, "twice")
    assert list(project.info().layer) == ["ana"]


def test_what_was_typed_outlasts_a_mistyped_encoding_and_comes_with_the_first_click(page, server):
    project = server.project("typed")
    rows = ["a;u1;0;3;S;ból", "a;u2;0;3;S;ból", "a;u2;0;3;S;ból", "b;u1;0;3;S;ból b"]
    table = "\n".join(["document;coder;start;end;concept;text", *rows]).encode("cp1250")
    upload(page, server, "typed", {"spans.csv": table})
    page.get_by_text("Central European (Windows): “ból”").click()
    page.get_by_text("Every coder read every document").click()
    expect(page.get_by_role("row", name="u2 2 1 1 repeats")).to_be_visible()
    type_in(page, "Coder of spans csv u1", "ana")
    expect(page.get_by_role("row", name="ana coder 2 2")).to_be_visible()
    page.get_by_text("How the files are read").click()
    encoding = page.get_by_role("textbox", name="Another encoding")
    for mistyped in ("cp125", "utf-8"):
        encoding.fill(mistyped)
        encoding.press("Enter")
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text(
            re.compile(mistyped, re.I)
        )
        expect(page.get_by_role("radio", name="Every coder read every document")).to_be_checked()
        expect(page.get_by_role("button", name="Import into")).to_have_count(0)
    encoding.fill("cp1250")
    encoding.press("Enter")
    expect(page.get_by_role("row", name="ana coder 2 2")).to_be_visible()
    page.get_by_label("Coder of spans csv u2", exact=True).fill("ben")
    confirm(page, "typed", "2 documents")
    assert project.info()[["layer", "documents"]].values.tolist() == [["ana", 2], ["ben", 2]]


def test_an_import_is_refused_once_the_project_has_changed_since_its_preview(page, server, jsonl):
    project = server.project("overtaken", jsonl("ana", {"d": (TEXT, [[0, 5, "S"]])}))
    upload(page, server, "overtaken", {"ana.jsonl": jsonl("ana", {"d": (TEXT, [])}).read_bytes()})
    expect(page.get_by_text("d, by “ana”: 0 added, 1 removed")).to_be_visible()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    project.import_files(jsonl("ana", {"d": (TEXT, [[0, 5, "S"], [10, 15, "S"]])}))
    page.get_by_role("button", name="Import into").click()
    expect(page.get_by_text("Someone else changed the project")).to_be_visible()
    expect(page.get_by_text("d, by “ana”: 0 added, 2 removed")).to_be_visible()
    assert list(project.info().spans) == [2]
    confirm(page, "overtaken")
    assert list(project.info().spans) == [0]


def test_four_raw_prodigy_files_go_from_upload_to_curves(page, server, shared):
    server.project("trials")
    files = (shared / "corpora" / "psynamic" / "prodigy").iterdir()
    upload(page, server, "trials", {file.name: file.read_bytes() for file in files})
    expect(page.get_by_role("row", name="coder1 coder 48 116")).to_be_visible()
    sums = "coder1 2,010 1,040 (116 spans and 924 document labels) 970 highlights"
    expect(page.get_by_role("row", name=sums)).to_be_visible()
    confirm(page, "trials", "50 documents")
    go_to(page, "Agreement")
    expect(page.get_by_text(re.compile(r"coder1 and coder3 agree with κ = 0\.\d"))).to_be_visible()
    go_to(page, "Experiments")
    page.get_by_role("button", name="Launch").click()
    expect(page.locator(POINTS).first).to_be_attached(timeout=180_000)
