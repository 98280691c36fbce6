"""Relations, events and codes, from the files to the project and back."""

import json
import re
from collections import Counter

import pytest

from doubleread.corpus.model import Answer, Code, Document, Event, Reading, Relation, Span
from doubleread.formats import losses
from doubleread.formats.registry import format_named
from doubleread.values import replace
from tests.formats.helpers import imported, lines, planned, said, sums

TEXT = "Aspirin caused rash and fever"
DRUG, CAUSED = Span(((0, 7),), "Drug"), Span(((8, 14),), "Cause")
RASH, FEVER = Span(((15, 19),), "Sign"), Span(((24, 29),), "Sign")
SPANS = (
    "T1\tDrug 0 7\tAspirin\nT2\tCause 8 14\tcaused\nT3\tSign 15 19\trash\nT4\tSign 24 29\tfever\n"
)
LINKED = (
    SPANS + "E1\tCause:T2 Agent:T1 Theme:T3\nR1\tWith Arg1:T3 Arg2:T4\nR2\tOf Arg1:E1 Arg2:T1\n"
)
END = losses.END_LEFT_OUT.words


def brat(ann, text=TEXT, coder="ana"):
    return {f"{coder}/d.txt": text, f"{coder}/d.ann": ann}


def reading_of(plan):
    (layer,) = plan.layers
    (reading,) = {**layer.new, **layer.changed}.values()
    return reading


def written(name, reading):
    return format_named(name).write("ana", [(Document("d", TEXT), reading)])


def read_back(name, reading):
    files = written(name, reading).files
    return reading_of(planned({f"ana/{path}": content for path, content in files.items()}))


def with_attribute(span, name, value):
    return Span(span.fragments, span.concept, ((name, value),))


def test_brats_events_relations_and_sets_are_kept():
    plan = planned(brat(LINKED + "*\tSame T4 T1 T3\nA1\tSure R1\nR3\tBy Arg2:T1 Arg1:T4\n"))
    reading = reading_of(plan)
    assert reading.events == (Event(CAUSED, (("Agent", DRUG), ("Theme", RASH))),)
    assert set(reading.relations) == {
        Relation(RASH, "With", FEVER, (("Sure", "true"),)),
        Relation(CAUSED, "Of", DRUG),
        Relation(FEVER, "By", DRUG),
        Relation(DRUG, "Same", RASH),
        Relation(RASH, "Same", FEVER),
    }
    assert "10 kept + 0 left out. Kept: 4 spans, 5 relations and 1 event." in said(plan)


def test_events_on_one_trigger_with_other_attributes_are_twins():
    ann = SPANS + "E1\tCause:T2 Theme:T3\nE2\tCause:T2 Theme:T4\nA1\tNegated E2\n"
    reading = reading_of(planned(brat(ann + "R1\tOf Arg1:E2 Arg2:T1\n")))
    negated = with_attribute(CAUSED, "Negated", "true")
    assert reading.spans == (DRUG, CAUSED, negated, RASH, FEVER)
    assert reading.events == (
        Event(CAUSED, (("Theme", RASH),)),
        Event(negated, (("Theme", FEVER),)),
    )
    assert reading.relations == (Relation(negated, "Of", DRUG),)
    back = written("brat", reading).files["d.ann"].decode()
    assert (back.count("\tcaused"), re.findall(r"Negated \w+", back)) == (1, ["Negated E2"])
    assert read_back("brat", reading) == reading


def test_a_code_goes_back_as_it_came():
    line = "N1\tReference T1 RxNorm:1191\tacetylsalicylic acid\n"
    reading = reading_of(planned(brat("T1\tDrug 0 7\tAspirin\n" + line)))
    assert reading.codes == (Code("Reference", "RxNorm:1191", "acetylsalicylic acid"),)
    assert written("brat", reading).files["d.ann"].decode().endswith(line)


@pytest.mark.parametrize("offsets", ["15 19\tcough", "15 99\trash", "14 15\t "])
def test_links_go_with_a_span_that_is_left_out(offsets):
    plan = planned(brat(LINKED.replace("15 19\trash", offsets)), skip_bad_spans=True)
    found, kept, reasons = sums(plan)["ana"]
    assert (found, kept, reasons[END]) == (7, 5, 1)
    assert reading_of(plan).links == {Relation(CAUSED, "Agent", DRUG), Relation(CAUSED, "Of", DRUG)}
    assert "Events are kept without an argument" in said(plan)


def test_links_stay_with_a_span_that_is_kept_trimmed_or_moved():
    whole = reading_of(planned(brat(LINKED)))
    misquoted = brat(LINKED.replace("\trash", "\tcough"))
    assert reading_of(planned(misquoted, keep_bad_spans=True)) == whole
    assert reading_of(planned(brat(LINKED.replace("15 19\t", "14 20\t ")))) == whole
    plan = planned(brat("", "  " + TEXT, "al") | brat(LINKED))
    moved = plan.layers[1].new["d"].relations[1]
    assert (moved.source.fragments, moved.target.fragments) == (((17, 21),), ((26, 31),))


def test_links_follow_a_renamed_concept_and_go_with_a_dropped_one():
    plan = planned(brat(LINKED), rename_concepts={"Cause": None, "Sign": "S"})
    assert sums(plan)["ana"] == (7, 4, {losses.CHOSEN.words: 1, END: 2})
    rash, fever = (Span(span.fragments, "S") for span in (RASH, FEVER))
    assert reading_of(plan) == Reading((DRUG, rash, fever), (), (Relation(rash, "With", fever),))


def test_a_repeated_or_dangling_link_is_counted():
    more = "R3\tWith Arg1:T3 Arg2:T4\nR4\tWith Arg1:T3 Arg2:T9\nE2\tCause:T9\nA1\tSure E2\n"
    assert sums(planned(brat(LINKED + more)))["ana"] == (10, 7, {END: 2, losses.REPEATS.words: 1})


def test_a_reading_changes_with_its_links_alone(project):
    imported(project, brat(LINKED))
    assert planned(brat(LINKED), project.path).changes_nothing
    plan = imported(project, brat(LINKED.replace("With", "Before")))
    assert "d, by “ana”: 1 added, 1 removed" in said(plan)


def test_a_later_pass_keeps_the_earlier_ones_links(project):
    def batch(ann):
        return {f"ana/{n}.{s}": x for n in range(10) for s, x in [("txt", TEXT), ("ann", ann)]}

    imported(project, batch(LINKED))
    plan = imported(project, batch("T1\tDrug 0 7\tAspirin\n"), merge_repeats=True)
    assert not plan.layers[0].changed


CODED = with_attribute(DRUG, "Reference", "RxNorm:1191")
ABSENT = with_attribute(RASH, "status", "absent")
EVERYTHING = Reading(
    (CODED, CAUSED, RASH, ABSENT, FEVER),
    (
        Answer("labels", "adult"),
        Answer("site", "arm"),
        Answer("site", "leg"),
        Answer("smoker", "no"),
    ),
    (Relation(ABSENT, "With", FEVER, (("sure", "no"),)),),
    (Event(CAUSED, (("Agent", CODED), ("Theme", RASH), ("Theme2", FEVER))), Event(FEVER)),
    (Code("Reference", "RxNorm:1191", "aspirin"),),
)


@pytest.mark.parametrize("name", ["jsonl", "csv", "xlsx"])
def test_our_own_formats_give_everything_back(name):
    assert read_back(name, EVERYTHING) == EVERYTHING


def test_our_relations_do_not_pass_for_doccanos_and_other_keys_stay_fields():
    line = {"id": "d", "text": "😀 a b", "label": [[2, 3, "A"], [3, 5, "B"]], "codes": ["I10"]}
    line |= {"relations": [{"source": 0, "type": "r", "target": 1}], "answers": "none"}
    plan = planned({"ana.jsonl": lines(line)})
    assert reading_of(plan).relations == (
        Relation(Span(((2, 3),), "A"), "r", Span(((4, 5),), "B")),
    )
    assert plan.new_documents[0].fields.items() >= {("codes", '["I10"]'), ("answers", "none")}
    (content,) = written("jsonl", EVERYTHING).files.values()
    record = json.loads(content)
    assert record["document_labels"] == ["adult"]
    assert record["answers"] == {"site": ["arm", "leg"], "smoker": "no"}


def test_bioc_gives_back_all_but_the_names_of_codes():
    assert read_back("bioc", EVERYTHING) == replace(EVERYTHING, codes=())
    assert written("bioc", EVERYTHING).changes == {"names of codes dropped": 1}


def test_another_library_reads_the_links_of_our_bioc():
    from bioc import biocxml

    (content,) = written("bioc", EVERYTHING).files.values()
    (passage,) = biocxml.loads(content.decode()).documents[0].passages
    words = {annotation.id: annotation.text for annotation in passage.annotations}
    assert [[(n.role, words[n.refid]) for n in link.nodes] for link in passage.relations] == [
        [("Arg1", "rash"), ("Arg2", "fever")],
        [("Trigger", "caused"), ("Agent", "Aspirin"), ("Theme", "rash"), ("Theme2", "fever")],
        [("Trigger", "fever")],
    ]


def standoff(folder, events_as_triggers=False):
    """Every line of the .ann files, with each id replaced by what it stands for."""
    entries = Counter()
    for file in folder.glob("*.ann"):
        rows = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]
        words = {key: body.split() for key, body, *_ in rows}

        def meant(word, words=words):
            role, _, key = word.rpartition(":")
            if key not in words:
                return word
            if events_as_triggers and key[0] == "E":
                return role, *meant(words[key][0])[1:]
            return role, key[0], meant(words[key][0]) if key[0] == "E" else tuple(words[key])

        for key, (name, *rest) in words.items():
            parts = [meant(name), *sorted(map(meant, rest), key=str)]
            if key[0] == "A":  # a span's or an event's
                parts = [name, meant(rest[0])[1:], *rest[1:]]
            entries[key[0], file.stem, *parts] += 1
    return entries


@pytest.mark.parametrize(
    ("coder", "counts"),
    [("coder1", (2873, 1482, 231, 631)), ("coder2", (2418, 1180, 179, 463))],
)
def test_a_real_coder_comes_back_whole_as_brat(coder, counts, shared, project, tmp_path):
    source = shared / "corpora" / "eligibility" / "brat" / coder
    project.import_files(source)
    project.export(tmp_path / "out", layer=coder, format="brat")
    kinds = Counter(kind for kind, *_ in standoff(source))
    assert kinds == dict(zip("TERA", counts, strict=True))
    assert standoff(tmp_path / "out") == standoff(source)


@pytest.mark.parametrize("coder", ["coder1", "coder2"])
def test_the_gold_standard_has_all_of_the_preferred_coders_work(coder, shared, project, tmp_path):
    source = shared / "corpora" / "eligibility" / "brat"
    project.import_files(source)
    project.review.merge("prefer", coder=coder, reviewer="Rita")
    notices = project.export(tmp_path / "gold", layer="adjudicated", format="brat")
    gold, preferred = (
        standoff(f, events_as_triggers=True) for f in (tmp_path / "gold", source / coder)
    )
    assert gold == preferred
    assert "+ 0 left out" in notices[0]
