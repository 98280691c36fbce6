"""A model's output, in the shapes that it comes in."""

import json

import pytest

from doubleread import SourceError
from doubleread.corpus.model import Document, Reading, Span
from doubleread.formats import losses
from doubleread.formats.registry import format_named
from tests.formats.helpers import (
    annotation,
    asked,
    imported,
    lines,
    marked,
    planned,
    region,
    said,
    sums,
    task,
)

TEXT = "Took aspirin for chest pain. No pain now."
BOTH = [("aspirin", "Drug"), ("chest pain", "Sign")]
QUOTES = [{"text": "Aspirin", "label": "Drug"}, {"text": "chest  pain", "label": "Sign"}]
BY_CONCEPT = {"Drug": ["aspirin"], "Sign": ["chest pain"], "Test": []}
REPLY = json.dumps({"entities": QUOTES})


def piece(tag, index, word, start, end):
    return {"entity": tag, "score": 0.9, "index": index, "word": word, "start": start, "end": end}


def group(concept, word, start, end):
    return {"entity_group": concept, "score": 0.9, "word": word, "start": start, "end": end}


def chat(**message):
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
    return {"status_code": 200, "body": {"model": "x", "choices": [choice], "usage": {}}}


def extraction(concept, words, interval):
    return {"extraction_class": concept, "extraction_text": words, "char_interval": interval}


GROUPS = [group("Drug", "aspirin", 5, 12), group("Sign", "chest pain", 17, 27)]
PIECES = [
    piece("B-Drug", 2, "as", 5, 7),
    piece("B-Drug", 3, "##pirin", 7, 12),
    piece("B-Sign", 5, "chest", 17, 22),
    piece("I-Sign", 6, "pain", 23, 27),
]
RECORDS = {
    "quotes": {"entities": QUOTES},
    "other keys": {"Entities": [{"entity": w, "Type": c, "start": "May"} for w, c in BOTH]},
    "pairs": {"entities": BOTH},
    "by concept": {"entities": BY_CONCEPT},
    "by concept, bare": BY_CONCEPT,
    "by concept, as objects": {"output": {concept: [{"text": w}] for w, concept in BOTH}},
    "miscounted": {"output": [q | {"start": 3, "end": 9} for q in QUOTES]},
    "fenced": {"response": f"Here you are [1]:\n```json\n{REPLY}\n```\nAnything else?"},
    "after thoughts": {"response": f"<think>Is [pain] a {{sign}}?</think>\nSure: {REPLY}"},
    "in a tag": {"response": f"<answer>{REPLY}</answer>"},
    "after an empty list": {"response": json.dumps({"spans": [], "entities": QUOTES})},
    "as Python": {"completion": str(BY_CONCEPT)},
    "as lines": {"output": lines(*QUOTES)},
    "tagged": {"output": 'Took <Drug>aspirin</Drug> for <span class="Sign">chest pain</span>.'},
    "OpenAI": {"id": "batch_req_1", "custom_id": "d", "response": chat(content=REPLY)},
    "OpenAI's tool": {
        "response": chat(content=None, tool_calls=[{"function": {"name": "f", "arguments": REPLY}}])
    },
    "Anthropic": {
        "result": {
            "type": "succeeded",
            "message": {
                "type": "message",
                "role": "assistant",
                "content": [
                    {"type": "text", "text": "I will call the tool."},
                    {"type": "tool_use", "name": "f", "input": BY_CONCEPT},
                ],
            },
        }
    },
    "Gemini": {
        "response": {"candidates": [{"content": {"parts": [{"text": REPLY}], "role": "model"}}]}
    },
    "LangExtract": {
        "text": TEXT,
        "extractions": [
            extraction("Drug", "Aspirin tablets", {"start_pos": 5, "end_pos": 12}),
            extraction("Sign", "chest pain", None),
        ],
    },
    "aggregated": {"text": TEXT, "entities": GROUPS},
    "aggregated, in pieces": {
        "predictions": [group("Drug", "as", 5, 7), group("Drug", "##pirin", 7, 12), GROUPS[1]]
    },
    "word pieces": {"ner": PIECES},
    "word pieces without offsets": {"ner": [p | {"start": None, "end": None} for p in PIECES]},
    "sentence pieces": {
        "entities": [
            piece("O", 1, "▁Took", 0, 4),
            piece("S-Drug", 2, "▁as", 4, 7),
            piece("S-Drug", 3, "pirin", 7, 12),
            piece("B-Sign", 5, "▁chest", 16, 22),
            piece("E-Sign", 6, "▁pain", 22, 27),
        ]
    },
    "offsets": {"predictions": [[5, 12, "Drug"], [17, 27, "Sign"]]},
    "ours": {"text": TEXT, "label": [[5, 12, "Drug"], [17, 27, "Sign"]], "predicted_by": "bot"},
}
FILES = {
    "a list": {"bot.json": json.dumps([{"doc_id": "d", "entities": QUOTES}], indent=2)},
    "by document": {"bot.json": json.dumps({"d": QUOTES}, indent=2)},
    "a file for each": {"bot/d.json": json.dumps(GROUPS)},
    "a line for each": {"bot.jsonl": lines(*({"id": "d", "quote": w, "type": c} for w, c in BOTH))},
    "a table": {"bot.csv": "id,label,quote,score\nd,Drug,aspirin,1\nd,Sign,chest pain,0.8\n"},
    "Label Studio": {
        "tasks.json": json.dumps(
            [
                task(1, TEXT, doc_id="d")
                | {
                    "predictions": [
                        {
                            "model_version": "bot",
                            "result": [
                                region(5, 12, "aspirin", "Drug"),
                                region(17, 27, "chest pain", "Sign"),
                            ],
                        }
                    ]
                }
            ]
        )
    },
    "Prodigy": {
        "tasks.jsonl": lines(
            {
                "text": TEXT,
                "_input_hash": 1,
                "meta": {"id": "d"},
                "spans": [
                    {"start": 5, "end": 12, "label": "Drug", "source": "bot"},
                    {"start": 17, "end": 27, "label": "Sign", "source": "bot"},
                ],
            }
        )
    },
} | {name: {"bot.jsonl": lines({"id": "d"} | record)} for name, record in RECORDS.items()}
CODER = {"ana.jsonl": lines({"id": "d", "text": TEXT, "label": []})}


def places(*entities, text=TEXT):
    (layer,) = planned({"bot.jsonl": lines({"id": "d", "text": text, "entities": entities})}).layers
    return [(span.start, span.end) for span in layer.new["d"].spans]


@pytest.mark.parametrize("shape", FILES)
def test_every_shape_gives_the_same_model(shape):
    plan = planned(CODER | FILES[shape])
    assert marked(plan) == {"ana": {"d": []}, "bot": {"d": BOTH}}
    assert [layer.kind for layer in plan.layers] == ["coder", "model"]


def test_a_quote_stands_at_every_run_of_its_tokens():
    assert places(["PAIN", "Sign"]) == [(23, 27), (32, 36)]
    assert places(["pain no", "Sign"], ["pain", "Sign"], text="painful, pain. No") == [
        (9, 13),
        (9, 17),
    ]
    assert places(["mri (3 t)", "Test"], ["+", "Sign"], text="MRI (3 T), HIV+") == [
        (0, 9),
        (14, 15),
    ]
    assert places(["Straße", "X"], ["café", "X"], text="STRASSE cafe\u0301") == [(0, 7), (8, 13)]


@pytest.mark.parametrize(
    "hint",
    [{"context": "no pain now"}, {"before": "No"}, {"after": "now."}, {"occurrence": 2}],
    ids=str,
)
def test_context_or_order_singles_out_a_place(hint):
    assert places({"text": "pain", "label": "Sign", **hint}) == [(32, 36)]


def test_context_that_fits_nowhere_narrows_nothing():
    assert len(places({"text": "pain", "label": "Sign", "context": "severe pain today"})) == 2


def test_mentions_that_follow_each_other_stay_apart():
    pieces = [
        piece("B-Sign", 5, "chest", 17, 22),
        piece("B-Sign", 6, "pain", 23, 27),
        piece("I-Sign", 9, "pain", 32, 36),
    ]
    assert places(*pieces) == [(17, 22), (23, 27), (32, 36)]


def test_quotes_found_nowhere_are_counted_listed_and_follow_a_renaming():
    entities = [["pain", "Sign"], ["headache", "Symptom"], ["rash", "Junk"]]
    files = CODER | {"bot.jsonl": lines({"id": "d", "entities": entities})}
    plan = planned(files, rename_concepts={"Symptom": "Sign", "Junk": None})
    assert sums(plan)["bot"] == (4, 2, {losses.NOWHERE.words: 2})
    assert "gives 3 quotes, of which 2 cannot be found" in said(plan)
    assert list(plan.lists.values()) == [["d, by “bot”: “headache” (Sign)"]]


def test_a_failed_reply_is_no_reading_and_an_empty_one_is():
    replies = {"a": REPLY, "b": REPLY[:-20], "c": None, "d": "[]", "e": "I cannot help with that."}
    true = [[5, 12, "Drug"]]
    records = ({"id": k, "text": TEXT, "label": true, "response": v} for k, v in replies.items())
    plan = planned({"bot.jsonl": lines(*records)}, model=True)
    assert marked(plan) == {"bot": {"a": BOTH, "d": []}}
    assert "has not read" in plan.warnings[0]
    assert "3 times" in plan.warnings[0]


def test_an_empty_file_among_those_of_a_model_is_a_reading():
    files = {"bot/d.json": json.dumps(GROUPS), "bot/e.json": "[]", "bot/d.txt": TEXT}
    plan = planned(files | {"bot/e.txt": "Well."})
    assert marked(plan) == {"bot": {"d": BOTH, "e": []}}
    assert plan.layers[0].kind == "model"


def test_a_table_says_nothing_of_documents_without_a_row():
    files = FILES["a table"] | {"ana.jsonl": CODER["ana.jsonl"], "e.txt": "Well."}
    assert "counts as unread" in planned(files).warnings[0]
    assert marked(planned(files, all_read=True))["bot"] == {"d": BOTH, "e": []}


def test_predictions_need_their_documents():
    known, unknown = ({"id": name, "entities": QUOTES} for name in "dx")
    plan = planned(CODER | {"bot.jsonl": lines(known, unknown)})
    assert sums(plan)["bot"] == (4, 2, {losses.UNKNOWN_DOCUMENT.words: 2})
    with pytest.raises(SourceError, match=r"“x” is missing.*Import the coders' files"):
        planned(CODER | {"bot.jsonl": lines(unknown)})
    for nameless in (json.dumps([GROUPS, GROUPS]), lines(GROUPS, [], GROUPS)):
        with pytest.raises(SourceError, match="do not name their documents"):
            planned(CODER | {"bot.json": nameless})


def test_predictions_beside_coders_come_on_request_and_the_coders_stay_coders():
    aspirin = region(5, 12, "aspirin", "Drug")
    made = {"predictions": [{"model_version": "v2", "result": [aspirin]}, {"result": []}]}
    files = {"export.json": json.dumps([task(1, TEXT, annotation(1, aspirin)) | made])}
    assert [layer.name for layer in planned(files).layers] == ["user 1"]
    assert "(--model)" in said(planned(files))
    kinds = {layer.name: layer.kind for layer in planned(files, model=True, coder="ana").layers}
    assert kinds == {"ana": "coder", "predictions": "model", "v2": "model"}


def test_predictions_never_replace_a_coders_work_unasked(project):
    imported(project, CODER)
    quoted = {"ana.jsonl": lines({"id": "d", "entities": QUOTES})}
    with pytest.raises(SourceError, match=r"already in the project as a coder.*--human"):
        planned(quoted, project.path)
    assert planned(quoted, project.path, model=False).layers[0].kind == "coder"


def test_other_lists_and_tags_are_no_predictions():
    row = {"id": "d", "answers": {"smoker": "no"}, "wards": ["pain"]}
    assert [layer.kind for layer in planned({"ana.jsonl": lines(row)}).layers] == ["coder"]
    with pytest.raises(SourceError, match="format is unknown"):
        planned({"a.jsonl": lines({"id": "d", "tokens": ["pain"], "ner_tags": ["B-Sign"]})})
    reply = {
        "id": "d",
        "text": "An [18F]FDG scan",
        "output": "<p>An <Test>[18F]FDG</Test> scan</p>",
    }
    assert marked(planned({"bot.jsonl": lines(reply)})) == {"bot": {"d": [("[18F]FDG", "Test")]}}


def test_what_coders_made_of_predictions_is_their_own():
    line = {"id": 1, "text": TEXT, "label": [[5, 12, "Drug"]], "predicted_by": "bot"}
    (layer,) = planned({"ana.jsonl": lines(line | {"Comments": []})}).layers
    assert (layer.name, layer.kind) == ("ana", "coder")


@pytest.mark.parametrize("name", ["jsonl", "doccano", "label-studio", "prodigy"])
def test_a_models_export_comes_back_as_that_model(name):
    spans = (Span(((5, 12),), "Drug"), Span(((17, 27),), "Sign"))
    readings = [
        (Document("d", TEXT), Reading(spans, trained_on=True)),
        (Document("e", "Well."), Reading()),
    ]
    files = format_named(name).write_tasks("bot", readings).files
    (content,) = (content for path, content in files.items() if ".json" in path)
    plan = planned({"renamed.json": content})
    assert marked(plan) == {"bot": {"d": BOTH, "e": []}}
    assert plan.layers[0].kind == "model"
    assert plan.layers[0].new["d"].trained_on == (name != "doccano")


@pytest.mark.parametrize("concept", ["results", "Results", "response", "function"])
@pytest.mark.parametrize("quotes", [[], ["chest pain"]], ids=["empty", "filled"])
def test_a_concept_may_be_called_like_a_key_that_wraps_the_answer(concept, quotes):
    by_concept = {"Drug": ["aspirin"], concept: quotes}
    expected = [("aspirin", "Drug"), *((quote, concept) for quote in quotes)]
    for record in (by_concept, {"entities": by_concept}, {"completion": json.dumps(by_concept)}):
        plan = planned(CODER | {"bot.jsonl": lines({"id": "d"} | record)})
        assert marked(plan)["bot"] == {"d": expected}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({"steps": ["chest pain"], "results": []}, []),
        ({"Thoughts": ["chest pain"], "results": []}, [("chest pain", "Thoughts")]),
        ({"steps": ["chest pain"]}, [("chest pain", "steps")]),
    ],
)
def test_a_models_reasoning_beside_its_results_is_no_concept(reply, expected):
    replies = {"d": reply, "e": {"Drug": ["aspirin"]}}
    records = ({"id": name, "completion": json.dumps(own)} for name, own in replies.items())
    assert marked(planned(CODER | {"bot.jsonl": lines(*records)}))["bot"]["d"] == expected


def test_predictions_in_another_encoding_raise_the_question_of_it():
    record = '{"id": "d", "text": "fièvre", "entities": [["fièvre", "Sign"]]}'
    files = {"bot.json": record.encode("cp1252")}
    assert asked(files).key == "encoding"
    assert marked(planned(files, encoding="cp1252")) == {"bot": {"d": [("fièvre", "Sign")]}}


def test_a_file_is_known_by_its_first_records_however_long_they_are():
    records = [{"id": f"d{i}", "text": TEXT + " é" * 1000, "entities": []} for i in range(210)]
    records[199]["entities"] = QUOTES
    assert marked(planned({"bot.jsonl": lines(*records)}))["bot"]["d199"] == BOTH
