"""What a link asks for is shown, or else the page says that it is not."""

from playwright.sync_api import expect

from tests.browser.test_diagnosis_page import coders
from tests.browser.watching import Watched


def test_an_unknown_part_of_a_link_is_said_and_a_view_outlasts_a_click(server, page, jsonl):
    server.project("unknown", *coders(jsonl, ["ana", "ben"]))
    watched, warning = Watched(page), page.get_by_text("The link asks for")
    watched.open(server.url("compare", project="unknown", concept=["DRUG", "DRUGS"]))
    expect(warning).to_contain_text("“DRUGS” under “Concept”")
    expect(page.get_by_text("The filter finds 5 disputes")).to_be_visible()
    watched.open(server.url("coders", project="unknown", view="consistency", coder="bem"))
    expect(warning).to_contain_text("“bem” under “Coder”")

    menu = page.get_by_test_id("stSidebarNav")
    watched.after(menu.get_by_text("Agreement", exact=True).click)
    expect(warning).to_have_count(0)
    watched.after(page.get_by_role("radio", name="Tokens").click)
    watched.after(page.get_by_role("button", name="DRUG").first.click)
    expect(page.get_by_text("The filter finds 5 disputes")).to_be_visible()
    watched.after(menu.get_by_text("Agreement", exact=True).click)
    expect(page.get_by_role("radio", name="Tokens")).to_be_checked()
