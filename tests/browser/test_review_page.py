import random
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

TEXT = "Took aspirin for mild fever and a dry cough."
# Notes which dispute is on screen at each key press, before the widget hears of the press.
WITNESS = """
addEventListener("keydown", () => {
  const hosts = [...document.querySelectorAll("div")].filter((node) => node.shadowRoot);
  const root = hosts.map((node) => node.shadowRoot.querySelector(".review")).find(Boolean);
  const seen = JSON.parse(sessionStorage.seen ?? "[]");
  sessionStorage.seen = JSON.stringify([...seen, root?.dataset.dispute ?? ""]);
}, true);
"""
CORNERS = """(box, words) => {
  const line = [...box.querySelectorAll(".words")].find((node) => node.textContent.includes(words));
  const range = new Range(), at = line.textContent.indexOf(words);
  range.setStart(line.firstChild, at);
  range.setEnd(line.firstChild, at + words.length);
  const { left, right, top, height } = range.getBoundingClientRect();
  return [left + 1, right - 1, top + height / 2];
}"""


def begin(server, page, project, name="Kim", **view):
    page.goto(server.url("review", project=project.path.stem, **view))
    page.get_by_role("textbox", name="Your name").fill(name)
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".ask")).to_be_visible()
    return page


def all_saved(page):
    expect(page.locator(".saved")).to_have_text("✓ All saved")


def select(page, words):
    left, right, middle = page.locator(".review .text").evaluate(CORNERS, words)
    page.mouse.move(left, middle)
    page.mouse.down()
    page.mouse.move(right, middle, steps=3)
    page.mouse.up()


def type_quickly(page, presses):
    for _ in range(presses):
        page.keyboard.press("n")
        page.wait_for_timeout(30)


def shown_at_presses(page):
    return page.evaluate("JSON.parse(sessionStorage.seen ?? '[]')")


@pytest.fixture
def small(server, jsonl, request):
    """Three documents, each with a boundary dispute and then a span of one coder alone."""
    drug = [5, 12, "DRUG"]
    noted = {"start": 38, "end": 43, "label": "SIGN", "note": "since Monday"}
    ana = {f"d{i}": (TEXT, [drug, [22, 27, "SIGN"], noted]) for i in range(3)}
    ben = {f"d{i}": (TEXT, [drug, [17, 27, "SIGN"]]) for i in range(3)}
    return server.project(request.node.name[5:40], jsonl("Anastasia", ana), jsonl("Benedict", ben))


@pytest.fixture
def long_queue(jsonl):
    spans = [[5, 12, "DRUG"], [17, 27, "SIGN"], [34, 43, "SIGN"]]
    return [
        jsonl(coder, {f"d{i:03}": (f"{TEXT} {i}", marked) for i in range(200)})
        for coder, marked in (("ana", spans), ("ben", [[22, 27, "SIGN"]]))
    ]


def results(project):
    return list(project.review.history().query("in_force").result[::-1])


def test_a_blind_clinician_answers_by_key(server, page, small):
    small.review.set_guideline("SIGN", "Include the grade.")
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.goto(server.url("review", project=small.path.stem))
    expect(page.get_by_text("6 disputes to go: about 35 seconds")).to_be_visible()
    begin(server, page, small)
    expect(page.get_by_text("Include the grade.")).to_be_visible()
    longer = page.locator(".version", has=page.locator("mark", has_text="mild"))
    page.keyboard.press(number := longer.locator("kbd").inner_text())
    expect(page.locator(".hint")).to_have_text(f"Took version {number}, “mild fever”, in d0.")

    all_saved(page)
    expect(page.locator(".ask")).to_contain_text("Keep it?")
    expect(page.get_by_text("since Monday")).to_be_visible()
    page.keyboard.press("1")
    expect(page.get_by_text("1 does nothing here")).to_be_visible()
    page.keyboard.type("cit is new\nn")
    page.keyboard.press("u")
    expect(page.locator(".ask")).to_contain_text("Keep it?")
    page.keyboard.press("y")
    all_saved(page)
    page.keyboard.type("sf")
    all_saved(page)
    assert results(small) == ["SIGN “mild fever”", "SIGN “cough”", ""]
    assert "it is new" in set(small.review.history().comment)
    assert set(small.review.history().query("in_force").names_shown) == {False}
    assert list(small.disputes().status) == [
        "settled",
        "settled",
        "open",
        "flagged",
        "open",
        "open",
    ]

    page.reload()
    expect(page.locator(".ask")).to_contain_text("d2")
    page.keyboard.press("u")
    expect(page.locator(".ask")).to_contain_text(re.compile("Keep it.*d1"))
    expect(page.locator(".hint")).to_have_text("Undone: Flagged “cough”, in d1.")
    page.keyboard.press("u")
    expect(page.locator(".ask")).to_contain_text(re.compile("Keep it.*d0"))
    expect(page.locator(".hint")).to_have_text("Undone: Chose SIGN “cough”, in d0.")
    all_saved(page)
    assert results(small) == ["SIGN “mild fever”"]
    sent = b"".join(received) + page.url.encode()
    assert b"aspirin" in sent
    assert not re.search(rb"Anastasia|Benedict", sent)


def test_editing_adding_and_removing_with_the_mouse(server, page, small):
    begin(server, page, small, document="d0")
    select(page, "or mild fe")
    page.get_by_role("combobox", name="Concept").last.select_option("DRUG")
    page.get_by_role("textbox", name="Attributes").fill("grade: mild")
    page.keyboard.press("Enter")
    page.keyboard.press("e")
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator(".ask")).to_contain_text("Nothing is waiting")
    select(page, "Took")
    page.keyboard.press("Enter")
    all_saved(page)
    page.locator(".ribbon", has_text="DRUG · agreed").locator(".label").click()
    page.get_by_role("button", name="Remove this span").click()
    all_saved(page)
    edited = ["DRUG “for mild fever” [grade: mild]", "SIGN “dry cough”"]
    assert results(small) == [*edited, "DRUG “Took”", "nothing"]


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_adding_changing_and_removing_by_keyboard_alone(server, page, small):
    begin(server, page, small, document="d0")
    page.keyboard.type("ask Lee\n")
    expect(page.get_by_text("That looks like typing")).to_be_visible()
    press(page, "Escape a")
    expect(page.locator(".draft-row q")).to_have_text("and")
    press(page, ". . , ArrowRight ArrowRight ArrowLeft ArrowDown Enter")
    press(page, "a /")
    page.keyboard.type("took\n")
    press(page, "+ . Enter")
    all_saved(page)
    assert results(small) == ["DRUG “a dry”", "SIGN “Took … for”"]

    press(page, "m")
    expect(page.locator(".draft-row q")).to_have_text("Took … for")
    press(page, ".")
    expect(page.locator(".draft-row q")).to_have_text("aspirin")
    press(page, "Shift+ArrowLeft Tab Tab Tab Tab Tab")
    page.keyboard.type("route: oral\n")
    all_saved(page)
    assert results(small)[-1] == "DRUG “Took aspirin” [route: oral]"
    press(page, "m")
    for _ in range(3):
        if page.locator(".draft-row q").inner_text() != "a dry":
            press(page, ".")
    press(page, "Delete")
    all_saved(page)
    assert results(small) == ["SIGN “Took … for”", "DRUG “Took aspirin” [route: oral]", "nothing"]


def test_keys_take_a_new_span_beyond_the_snippet(server, page, jsonl):
    text = f"{TEXT}\n" + "Nothing of note.\n" * 60 + "😷 Has a rash (mild)."
    coders = {"ana": [[5, 12, "DRUG"]], "ben": []}
    project = server.project("far", *(jsonl(c, {"d": (text, s)}) for c, s in coders.items()))
    begin(server, page, project)
    press(page, "a /")
    page.keyboard.type("rash (mild\n")
    expect(page.locator(".ribbon.current .label")).to_be_in_viewport()
    press(page, "ArrowRight Enter")
    all_saved(page)
    assert results(project) == ["DRUG “rash (mild)”"]


def test_an_assignment_is_reviewed_in_the_coders_words_and_on_a_small_screen(server, page, small):
    small.labelling.build_lexicons("Benedict")
    small.labelling.assign(["Kim", "Lee"], time=False)
    first = small.labelling.candidates().candidate[0]
    small.labelling.label(first, "positive", coder="Kim")
    small.labelling.label(first, "negative", coder="Lee")
    page.set_viewport_size({"width": 1280, "height": 900})
    begin(server, page, small, "Pat", suggestions="shown")
    expect(page.get_by_role("button", name="Learn suggestions")).to_be_visible()
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    page.goto(server.url("review", project=small.path.stem, assignment=1))
    expect(page.locator(".version")).to_have_count(2)
    assert sorted(page.locator(".version .concept").all_inner_texts()) == ["Negative", "Positive"]
    press(page, "p")
    expect(page.locator(".headline")).to_contain_text("1 of 1 settled")
    expect(page.locator(".ask")).to_contain_text("All done")


def test_a_group_is_settled_without_its_exceptions_and_undone_at_once(server, page, small):
    begin(server, page, small, kind="one-only")
    page.keyboard.press("g")
    page.locator(".member", has_text="d1").get_by_role("checkbox").uncheck()
    expect(page.locator(".ask")).to_contain_text("in 2 places")
    page.keyboard.press("y")
    expect(page.locator(".ask")).to_contain_text("d1")
    all_saved(page)
    assert set(small.review.history().document) == {"d0", "d2"}
    page.keyboard.press("u")
    all_saved(page)
    assert set(small.disputes().status) == {"open"}
    page.reload()
    expect(page.locator(".ask")).to_contain_text("d0")
    page.keyboard.press("g")
    expect(page.locator(".ask")).to_contain_text("in 2 places")


def test_typing_decides_nothing_and_a_skip_drops_no_comment(server, page, small):
    begin(server, page, small, kind="one-only")
    page.keyboard.type("doesn’t fit any")
    expect(page.get_by_text("That looks like typing")).to_be_visible()
    page.get_by_role("button", name="Comment or cause").click()
    page.keyboard.type("ask Lee\n")
    page.get_by_role("button", name="Skip").click()
    expect(page.get_by_text("Not skipped")).to_be_visible()
    page.get_by_role("button", name="Flag").click()
    all_saved(page)
    assert list(small.review.history().comment) == ["ask Lee"]


def test_two_browsers_on_one_dispute_make_a_clash_and_lose_nothing(server, new_page, small):
    dispute = small.disputes().id[1]
    kim, lee = (begin(server, new_page(), small, name, dispute=dispute) for name in ("Kim", "Lee"))
    kim.keyboard.press("y")
    all_saved(kim)
    lee.keyboard.press("n")
    expect(lee.get_by_role("alert")).to_contain_text("Kim answered differently")
    assert list(small.review.history().result) == ["nothing", "SIGN “cough”"]

    pat = begin(server, new_page(), small, "Pat", status="tie-break")
    expect(pat.locator(".context")).to_contain_text(re.compile("Kim chose SIGN.*Lee chose no span"))
    pat.keyboard.press("y")
    all_saved(pat)
    assert small.disputes().status[1] == "settled"


def test_the_managers_tools(server, page, small):
    begin(server, page, small, kind="boundary")
    page.get_by_role("radio", name="Merge rules").click()
    expect(page.get_by_text("Conflicts of concept stay open")).to_be_visible()
    page.get_by_role("button", name="Settle 3 disputes").click()
    undo = page.get_by_role("button", name="Undo “union”")
    expect(undo).to_be_visible()
    assert results(small) == ["SIGN “mild fever”"] * 3
    undo.click()
    expect(page.get_by_role("button", name="Settle 3 disputes")).to_be_visible()
    page.get_by_role("radio", name="History").click()
    expect(page.get_by_role("row", name=re.compile("and 2 more places.*undone"))).to_have_count(1)
    page.get_by_role("radio", name="Set-up").click()
    expect(page.locator("code", has_text="kind=boundary")).to_contain_text("/review?project=")

    small.review.merge("union", reviewer="Kim")
    page.goto(server.url(project=small.path.stem))
    page.get_by_role("button", name="Prepare the export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 3 documents with 9 spans").click()
    assert "adjudicated" in download.value.suggested_filename


@pytest.mark.slow
def test_200_quick_presses_across_a_reload_are_each_stored_once_or_refused(
    server, page, long_queue
):
    project = server.project("quick presses", *long_queue)
    begin(server, page, project)
    page.add_init_script(WITNESS)
    page.evaluate(WITNESS)
    refused = 0
    for half in range(2):
        type_quickly(page, 100)
        refused += int("".join(re.findall(r"\d", page.locator(".dropped").text_content())) or 0)
        if not half:
            page.reload()
            expect(page.locator(".review[data-dispute]:not([data-dispute=''])")).to_be_visible()
    all_saved(page)
    shown = shown_at_presses(page)
    accepted = [dispute for dispute in shown if dispute]
    assert (len(shown), refused) == (200, 200 - len(accepted))
    assert list(project.review.history().place[::-1]) == accepted
    assert len(set(accepted)) == len(accepted) >= 80


@pytest.mark.slow
def test_killing_the_server_loses_no_decision(own_server, page, long_queue):
    server, chance = own_server(), random.Random(0)
    project = server.project("killed", *long_queue)
    begin(server, page, project)
    page.evaluate(WITNESS)
    for _ in range(3):
        expect(page.locator(".review[data-dispute]:not([data-dispute=''])")).to_be_visible()
        type_quickly(page, chance.randint(5, 25))
        page.wait_for_timeout(chance.randint(0, 150))
        server.kill()
        type_quickly(page, 3)
        expect(page.locator(".saved")).to_contain_text("the server has not answered")
        waiting = int(page.locator(".saved").inner_text().split()[0])
        accepted = [dispute for dispute in shown_at_presses(page) if dispute]
        with closing(sqlite3.connect(project.path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert set(accepted[:-waiting]) <= set(project.review.history().place)
        server.start()
        all_saved(page)
    assert list(project.review.history().place[::-1]) == accepted


def test_a_rule_on_many_disputes_is_previewed_when_asked(server, page, jsonl):
    text, spans = "ab " * 51, [[3 * i, 3 * i + 2, "SIGN"] for i in range(51)]
    ana, ben = ({f"d{i}": (text, marked) for i in range(100)} for marked in (spans, []))
    begin(server, page, server.project("many disputes", jsonl("ana", ana), jsonl("ben", ben)))
    page.get_by_role("radio", name="Merge rules").click()
    expect(page.locator(".lead")).to_have_text("The filter holds 5,100 open disputes.")
    ask = page.get_by_role("button", name="See what the rule would do")
    ask.click()
    expect(page.get_by_role("button", name="Settle 5,100 disputes")).to_be_enabled()
    expect(ask).to_have_count(0)


def test_overruling_is_a_step_of_its_own_and_a_third_person_sees_every_version(server, page, small):
    boundary, cough = small.disputes().id[:2]
    small.review.decide(boundary, spans=[(13, 27, "SIGN")], reviewer="Lee")
    small.review.decide(cough, take="Anastasia", reviewer="Lee")
    begin(server, page, small, dispute=boundary)
    expect(page.locator(".theirs")).to_contain_text("Lee chose SIGN “for mild fever” here")
    page.keyboard.press("n")
    expect(page.get_by_role("alert")).to_contain_text("Lee answered differently")

    press(page, "m")
    while page.locator(".draft-row q").inner_text() != "cough":
        press(page, ".")
    page.get_by_role("button", name="Overrule Lee").click()
    press(page, "Delete")
    all_saved(page)
    assert list(small.disputes().status[:2]) == ["clash", "settled"]
    assert results(small)[-1] == "nothing"

    page.goto(server.url("review", project=small.path.stem, document="d0"))
    expect(page.locator(".ask")).to_contain_text("This document has 1 in the tie-break list")
    page.goto(server.url("review", project=small.path.stem, status="tie-break"))
    page.get_by_role("button", name="Not Kim?").click()
    page.get_by_role("textbox", name="Your name").fill("Pat")
    page.keyboard.press("Enter")
    page.locator(".version", has_text="Lee’s version").click()
    expect(page.locator(".ask")).to_contain_text("The review still has 4 disputes open")
    assert results(small)[-1] == "SIGN “for mild fever”"
    page.goto(server.url("review", project=small.path.stem, dispute="0" * 16))
    expect(page.locator(".ask")).to_contain_text("No dispute fits this link or filter")
    expect(page.get_by_role("button", name="Go to the export")).to_have_count(0)


def test_selecting_words_keeps_the_versions_other_span(server, page, jsonl):
    coders = {"ana": [[13, 21, "SIGN"], [22, 27, "SIGN"]], "ben": [[17, 27, "SIGN"]]}
    project = server.project("two spans", *(jsonl(c, {"d": (TEXT, s)}) for c, s in coders.items()))
    begin(server, page, project)
    select(page, "for")
    page.keyboard.press("Enter")
    expect(page.locator(".ask")).to_contain_text("All done")
    assert results(project) == ["SIGN “for”; SIGN “fever”"]


def test_long_names_and_many_attributes_fit_a_small_screen(server, page, jsonl):
    long = "Adverse reaction or other unwanted effect of a treatment that was given in hospital"
    details = dict.fromkeys(["severity", "side", "certainty", "person", "time"], "not yet known")
    detailed = {"start": 22, "end": 27, "label": "SIGN", "attributes": details}
    coders = {"ana": [detailed], "ben": [[17, 27, long]]}
    project = server.project("narrow", *(jsonl(c, {"d": (TEXT, s)}) for c, s in coders.items()))
    begin(server, page, project)
    for width in (1024, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.reload()
        expect(page.locator(".version q")).to_have_count(2)
        assert all(quote.bounding_box()["height"] < 40 for quote in page.locator("q").all()[:2])
        work = page.locator(".work").bounding_box()
        assert work["width"] > 340
        for label in page.locator(".ribbon .label").all():
            assert label.bounding_box()["width"] < 0.7 * work["width"]
        page.keyboard.press("e")
        for control in page.locator(".panel :is(select, input, button)").all():
            box = control.bounding_box()
            assert box["x"] + box["width"] <= work["x"] + work["width"] <= width


def test_a_review_of_fewer_coders_is_never_called_done(server, page, small, jsonl):
    small.review.choose_coders(["Anastasia", "Benedict"])
    small.review.merge("union", reviewer="Kim")
    # Cy adds a span, and lacks the drug on which the others agree.
    small.import_files(jsonl("Cy", {"d0": (TEXT, [[0, 4, "SIGN"]])}))
    begin(server, page, small)
    expect(page.locator(".ask")).to_contain_text(
        "Nothing is left in this review. The review leaves out Cy, and so 2 disputes"
    )
    expect(page.get_by_text("2 more disputes outside this review")).to_be_visible()
