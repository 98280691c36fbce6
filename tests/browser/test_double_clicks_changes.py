"""The buttons of upkeep and of the review's set-up: clicked twice, and from a tab left behind."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.watching import Watched, choose

pytestmark = pytest.mark.slow

TEXT = "aspirin for mild fever"
SPANS = [[0, 7, "DRUG"], [12, 16, "GRADE"], [17, 22, "SIGN"], [17, 22, "SYMPTOM"]]


@pytest.fixture
def study(server, jsonl, request):
    project = server.project(request.node.name[:40])
    for week in ("d1", "d2"):
        coders = {"ana": SPANS, "ben": SPANS[:1], "cy": SPANS[:2]}
        project.import_files(*(jsonl(c, {week: (TEXT, own)}) for c, own in coders.items()))
    return project


def twice(watched, name, outcome):
    """The second click comes only once the page has been drawn anew under the pointer."""
    page = watched.page
    button = page.get_by_role("button", name=name, exact=name == "Rename")
    watched.after(button.click)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(".st-key-outcome")).to_contain_text(outcome)
    expect(page.locator(".st-key-outcome")).to_be_in_viewport()


def test_upkeep(server, page, study, jsonl):
    watched = Watched(page)
    watched.open(server.url(project=study.path.stem))
    page.get_by_text("Rename, merge or leave out").click()
    for concept in ("DRUG", "GRADE"):
        watched.after(lambda concept=concept: choose(page, "Concept", concept))
        twice(watched, "Leave it out", f"“{concept}” is left out.")
    twice(watched, "Bring back “DRUG”", "“DRUG” is back.")
    assert study.info().attrs["concepts"] == ["DRUG", "SIGN", "SYMPTOM"]

    watched.after(lambda: choose(page, "Coder or reference", "cy"))
    page.get_by_role("textbox", name="Its new name").fill("ben")
    twice(watched, "Rename", "There is already a layer “ben”")
    page.get_by_role("textbox", name="Its new name").fill("Cyril")
    twice(watched, "Rename", "“cy” has its new name.")

    watched.after(lambda: choose(page, "Concept", "SYMPTOM"))
    watched.after(lambda: choose(page, "Or merge it into", "SIGN"))
    watched.after(page.get_by_role("button", name="Merge into “SIGN”").dblclick)
    twice(watched, "Merge them", "“SYMPTOM” is now part of “SIGN”.")

    watched.after(lambda: choose(page, "Concept", "DRUG"))
    study.rename_concept("DRUG", "MEDICINE")
    study.rename_concept("SIGN", "DRUG")
    twice(watched, "Leave it out", "“DRUG” has been renamed, merged or left out meanwhile.")
    assert study.info().attrs["concepts"] == ["DRUG", "MEDICINE"]

    page.get_by_text("Earlier imports").click()
    ask = page.get_by_role("button", name="Undo the latest import")
    watched.after(ask.click)
    study.import_files(jsonl("ana", {"d3": (TEXT, [])}))
    twice(watched, "Undo this import", "That import is no longer the latest.")
    watched.after(ask.click)
    twice(watched, "Undo this import", "The import was undone.")
    assert list(study.imports().undone.notna()) == [True, False, False]
    expect(page.get_by_role("button", name="Undo this import")).to_have_count(0)

    page.get_by_text("Choose or exclude documents").click()
    page.get_by_role("textbox", name="Excluded documents").fill("d1")
    study.select(exclude="d2")
    twice(watched, "Apply the filter", "The filter has been changed meanwhile.")
    page.get_by_role("textbox", name="Excluded documents").fill("d1")
    twice(watched, "Apply the filter", "The filter is applied.")
    assert set(study.disputes().document) == {"d2"}


def test_questions(server, page, tmp_path):
    project = server.project("labels")
    for coder, grade in (("ana", "low"), ("ben", "high")):
        record = {"id": "d", "text": TEXT, "label": [], "document_labels": [f"Grade: {grade}"]}
        (tmp_path / f"{coder}.jsonl").write_text(json.dumps(record))
    project.import_files(tmp_path / "ana.jsonl", tmp_path / "ben.jsonl")
    watched = Watched(page)
    watched.open(server.url(project="labels"))
    (heading := page.get_by_text("Set the questions")).click()
    twice(watched, "Split the labels", "The labels are split into questions.")
    heading.hover()  # as if the page had moved it under the pointer
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(700)
    expect(page.get_by_role("button", name="Join the labels again")).to_be_visible()
    assert list(project.questions().question) == ["Grade"]

    watched.after(lambda: choose(page, "Question to change", "Grade"))
    for outcome in ("has been changed meanwhile", "“Grade” takes an ordered value."):
        watched.after(page.get_by_role("radiogroup").get_by_text("an ordered value").click)
        page.get_by_role("textbox", name="from the lowest").fill("low\nmiddle\nhigh")
        project.set_question("Grade", "several")
        twice(watched, "Set the question", outcome)
    assert project.questions()["values"][0] == ["low", "middle", "high"]
    twice(watched, "Join the labels again", "The labels are whole again.")
    assert list(project.questions().question) == ["labels"]


def test_the_reviews_tools(server, page, study):
    watched = Watched(page)
    study.review.merge("majority", reviewer="Kim", concepts="GRADE")
    watched.open(server.url("review", project=study.path.stem, view="rules"))
    page.get_by_role("textbox", name="Your name").fill("Kim")
    watched.after(page.get_by_role("button", name="Start").click)
    twice(watched, "Settle 4 disputes", "“union” settled 4 disputes.")
    twice(watched, "Undo “union”", "Undid 4 decisions.")
    assert (len(study.review.history()), study.review.progress()["settled"]) == (10, 2)

    watched.after(page.get_by_role("radio", name="Set-up").click)
    box = page.get_by_role("textbox", name="What reviewers are told")
    box.fill("Mine.")
    watched.after(page.get_by_role("radio", name="History").click)
    expect(page.get_by_role("row", name="and 3 more places")).to_have_count(2)
    watched.after(page.get_by_role("radio", name="Set-up").click)
    expect(box).to_have_value("Mine.")
    study.review.set_guideline("DRUG", "Theirs.")
    twice(watched, "Save the guideline", "has been changed meanwhile")
    expect(page.get_by_text("it was changed to: Theirs.")).to_be_visible()
    twice(watched, "Replace it with mine", "The guideline is saved.")

    watched.after(page.get_by_role("button", name="Remove cy").click)
    twice(watched, "Review these coders", "The review is now of ana and ben.")
    expect(page.get_by_text("The review leaves out cy")).to_be_visible()
    assert study.review.progress()["coders"] == ["ana", "ben"]
