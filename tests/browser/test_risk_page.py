"""The Risk factors page: a pasted note, thresholds, training and the ablation."""

import json

from playwright.sync_api import expect

from tools.risk.corpus import corpus_files, draw_corpus

NOTE = "😀 <img src=x> Zebulon has diabetes. A1c today is 6.5%.\nAllergies: lisinopril"


def test_a_pasted_note_in_an_empty_project(server, page):
    server.project("No notes")
    page.goto(server.url("risk-factors", project="No notes"))
    expect(page.get_by_text("not for diagnosis")).to_be_visible()
    page.get_by_label("The note’s text").fill(NOTE)
    page.get_by_role("button", name="Find risk factors").click()
    expect(page.locator(".lead")).to_have_text("Found: diabetes. Rejected: 2 candidates.")
    expect(page.get_by_text("rules made every decision")).to_be_visible()
    expect(page.get_by_role("region", name="The note")).to_contain_text("<img src=x> Zebulon")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".card.current")).to_contain_text("lisinopril")
    expect(page.locator(".card.current")).to_contain_text("allerg")

    page.get_by_role("button", name="Thresholds").click()
    page.get_by_label("Threshold for A1c").fill("6.4")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".lead")).to_have_text(
        "Found: diabetes and high A1c. Rejected: 1 candidate."
    )
    assert "threshold=a1c%3E6.4" in page.url
    assert "Zebulon" not in page.url
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="Training").click()
    expect(page.get_by_text("No layer marks risk factors")).to_be_visible()
    page.get_by_role("radio", name="Note").click()
    expect(page.get_by_label("The note’s text")).to_have_value(NOTE)


def test_numbers_of_something_else_are_folded_away(server, page):
    server.project("Labs")
    page.goto(server.url("risk-factors", project="Labs"))
    page.get_by_label("The note’s text").fill("BP 152/94, HbA1c 8.1%, LDL 88, BMI 33.")
    page.get_by_role("button", name="Find risk factors").click()
    expect(page.locator(".lead")).to_contain_text("Rejected: 1 candidate.")
    a1c, card = page.locator(".ribbon", has_text="High A1c"), page.locator(".card:visible")
    expect(a1c).to_have_text(["High A1c"])
    expect(card.filter(has_text="belongs to")).to_have_count(0)
    page.get_by_text("Numbers that belong to something else").click()
    expect(a1c).to_have_count(3)
    expect(card.filter(has_text="HbA1c … 33")).to_contain_text("belongs to “BMI”")


def test_training_and_the_ablation(server, page, tmp_path):
    for name, content in corpus_files(draw_corpus(patients=6)).items():
        (tmp_path / name).write_bytes(content)
    server.project("Six patients", *tmp_path.glob("*.jsonl"))
    page.goto(server.url("risk-factors", project="Six patients", view="training"))
    page.get_by_role("button", name="Train", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the model").click()
    assert "synthetic" in download.value.suggested_filename
    assert json.loads(download.value.path().read_text())["validity"]

    page.get_by_role("radio", name="Note").click()
    expect(page.get_by_text("It was trained on this note")).to_be_visible()
    page.get_by_role("radio", name="What each part adds").click()
    page.get_by_role("button", name="Run the ablation").click()
    table = page.get_by_role("region", name="The settings side by side")
    names = ["RULES", "NONORM", "NORM", "GOLDNEG", "RUN2"]
    expect(table.get_by_role("rowheader")).to_contain_text(names)
    expect(page.locator(".plot .point")).to_have_count(3 * (5 + 4))
    expect(page.get_by_text("says nothing about real notes")).to_be_visible()
    expect(page.get_by_role("region", name="Scores by risk factor")).to_contain_text("All types")
