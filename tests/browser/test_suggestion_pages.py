import json

from playwright.sync_api import expect

from tests.browser.test_review_page import all_saved, begin
from tests.suggest.notes import clean, slipped


def test_suggestions_come_only_when_asked_for_and_go_on_record(server, page, jsonl):
    project = server.project(
        "advised", jsonl("Anastasia", clean()), jsonl("Benedict", slipped()[0])
    )
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    begin(server, page, project, suggestions="shown")
    page.get_by_role("button", name="Learn suggestions").click()
    expect(page.locator(".suggestion")).to_contain_text("Suggested: yes, keep it")
    expect(page.locator(".suggestion")).to_contain_text("from no decisions")
    assert project.review.history().empty
    page.keyboard.press("y")
    expect(page.locator(".suggestion")).to_contain_text("Suggested: no, drop it")
    all_saved(page)

    page.goto(server.url("review", project="advised"))
    expect(page.locator(".ask")).to_be_visible()
    expect(page.locator(".suggestion")).to_have_count(0)
    page.keyboard.press("n")
    expect(page.locator(".headline")).to_contain_text("2 of 4 settled")
    assert list(project.review.history().suggestion_shown) == [False, True]
    sent = b"".join(f if isinstance(f, bytes) else f.encode() for f in received)
    assert b"was marked as DRUG" in sent
    assert b"Anastasia" not in sent
    assert b"Benedict" not in sent


def test_a_lone_coder_s_likely_errors_are_corrected_by_key(server, page, jsonl, tmp_path):
    project = server.project("lone", jsonl("Benedict", slipped()[0]))
    page.goto(server.url("review", project="lone"))
    page.get_by_role("textbox", name="Your name").fill("Kim")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Not searched yet")).to_be_visible()
    page.get_by_role("button", name="Look for likely errors").click()
    expect(page.locator(".headline")).to_contain_text("4 spans to check")
    page.keyboard.press("n")
    expect(page.locator(".headline")).to_contain_text("3 spans to check")
    page.keyboard.press("u")
    for left in (4, 3, 2, 1):
        expect(page.locator(".headline")).to_contain_text(f"{left} span")
        said = page.locator(".suggestion").inner_text()
        page.keyboard.press("y" if "missed" in said else "n" if "not belong" in said else "2")
    expect(page.locator(".ask")).to_contain_text("All checked")
    assert project.review.history().query("in_force").suggestion_shown.all()
    project.export(out := tmp_path / "out.jsonl", layer="adjudicated", format="jsonl")
    result = {line["id"]: line["label"] for line in map(json.loads, out.read_text().splitlines())}
    assert result == {key: spans for key, (_, spans) in clean().items()}
