"""A reviewer's process, which does what the Review page does at each key press."""

import uuid

from doubleread import Project
from doubleread.workflows.review import outbox, queue, widget_data


def review(path, name, start, presses):
    """Returns the spans of each answer that was acknowledged, by dispute."""
    sitting, answered = widget_data.Sitting(name, queue.Part()), {}
    start.wait()
    while len(answered) < presses:
        Project(path)
        item = widget_data.serve(path, sitting)["items"][0]
        spans = item["versions"][0]["result"] if len(answered) % 2 else []
        answer = {"document": item["document"], "place": item["id"], "seen": item["seen"]}
        event = {"kind": "take" if spans else "neither", "token": uuid.uuid4().hex, "client": name}
        receipts = outbox.receive(path, name, [event | {"answers": [answer | {"result": spans}]}])
        assert receipts == {event["token"]: ""}
        queue.tally(path, sitting.part)
        answered[item["id"]] = len(spans)
    return answered


def sweep(path):
    """Far longer than the test, in small tasks that are saved one after another."""
    settings = {"part_of_speech": "none", "design": "cv", "engine": "crfsuite", "l2": 1.0}
    Project(path).sweep(repeats=100, refits=0, jobs=1, **settings)
