"""Edits to a lexicon are kept until they are saved, and never discarded unsaid."""

from playwright.sync_api import expect

from doubleread.workflows.labelling.lexicons import entries
from tests.browser.test_double_clicks_tools import button, settled

GUIDELINE = "What coders are told"


def open_editor(server, page, project, concept):
    page.goto(server.url("lexicons", project=project.path.stem, view="edit", concept=concept))
    expect(page.get_by_label(GUIDELINE)).to_be_visible()
    settled(page)


def type_in_cell(page, x, row, text):
    """Leaves the cell open, as someone does who goes straight on to a button."""
    box, field = page.get_by_test_id("stDataFrame").bounding_box(), page.locator(".gdg-input")
    for _ in range(5):  # one click chooses the cell or adds the row, and the next opens it
        if field.count():
            break
        page.mouse.click(box["x"] + x, box["y"] + 35 * row + 52)
        settled(page)
    field.fill(text)


def test_edits_outlast_other_views_a_refusal_and_another_tab(server, page, new_page, tmp_path):
    project, other = server.project("Edited twice"), new_page()
    (tmp_path / "drugs.csv").write_text("concept,term,type1\nMEDICATION,asprin,aspirin\n")
    project.labelling.add_lexicons(tmp_path / "drugs.csv")
    for tab in (page, other):
        open_editor(server, tab, project, "MEDICATION")

    type_in_cell(page, 100, 0, "aspirin")
    button(page, "Save the lexicon").click()
    expect(page.get_by_text("Saved. You added “aspirin” and removed “asprin”")).to_be_visible()

    settled(page)
    type_in_cell(page, 100, 1, "newdrug")
    page.get_by_label(GUIDELINE).click()
    page.get_by_label(GUIDELINE).fill("First tab")
    page.get_by_role("radio", name="Terms").click()
    expect(page.get_by_text("Not yet saved: MEDICATION")).to_be_visible()
    page.get_by_role("link", name="Candidates").click()
    expect(page.get_by_text("nothing to label")).to_be_visible()
    page.get_by_role("link", name="Lexicons").click()
    page.get_by_role("radio", name="Edit").click()
    expect(page.get_by_label(GUIDELINE)).to_have_value("First tab")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    button(page, "Save the lexicon").click()
    expect(page.get_by_text("The drug “newdrug” has no class")).to_be_visible()
    expect(page.get_by_label(GUIDELINE)).to_have_value("First tab")

    button(page, "Discard my edits").click()
    expect(page.get_by_text("Not yet saved")).to_be_hidden()
    settled(page)  # until the script ends, the earlier field stands beside the new one
    expect(page.get_by_label(GUIDELINE)).to_have_value("")
    for tab, text in ((page, "First tab"), (other, "Second tab")):
        tab.get_by_label(GUIDELINE).fill(text)
        button(tab, "Save the lexicon").click()
        expect(tab.get_by_text("changed the guideline in").first).to_be_visible()
    expect(other.get_by_text("Their guideline: First tab")).to_be_visible()
    assert entries(project.path)["MEDICATION"].guideline == "First tab"
    button(other, "Save mine over theirs").click()
    expect(other.get_by_text("Saved. You changed the guideline")).to_be_visible()
    entry = entries(project.path)["MEDICATION"]
    assert (entry.guideline, entry.lexicon.terms[0].text) == ("Second tab", "aspirin")

    settled(other)
    other.get_by_label(GUIDELINE).fill("Typed before the removal")
    other.get_by_label(GUIDELINE).blur()
    expect(other.get_by_text("Not yet saved")).to_be_visible()
    project.labelling.remove_lexicon("MEDICATION")
    other.get_by_role("radio", name="Terms").click()
    expect(other.get_by_text("MEDICATION has no lexicon any more")).to_be_visible()
    expect(other.get_by_label(GUIDELINE)).to_have_value("Typed before the removal")


def test_saving_keeps_attributes_that_hold_a_semicolon(server, page, tmp_path):
    project = server.project("With sources")
    rows = "concept,term,source\nSIGN,fever,MeSH; UMLS\nSIGN,cough,MeSH; year=2020\n"
    (tmp_path / "signs.csv").write_text(rows)
    project.labelling.add_lexicons(tmp_path / "signs.csv")
    open_editor(server, page, project, "SIGN")
    page.get_by_label(GUIDELINE).fill("Only the patient's own")
    button(page, "Save the lexicon").click()
    expect(page.get_by_text("Saved. You changed the guideline in SIGN.")).to_be_visible()
    assert [term.attributes for term in entries(project.path)["SIGN"].lexicon.terms] == [
        (("source", "MeSH; UMLS"),),
        (("source", "MeSH; year=2020"),),
    ]
