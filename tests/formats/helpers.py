"""Importing from bytes in memory, and files in the shapes that the tools write."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from doubleread import QuestionError
from doubleread.formats.sources import uploaded_sources
from doubleread.workflows.imports import importer, planner
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.sources import read_sources
from doubleread.workflows.imports.tallies import UNEXPLAINED

NO_PROJECT = Path(__file__).with_name("never-created.doubleread")


def planned(files, into=NO_PROJECT, only=None, **chosen):
    """The plan for {path: text or bytes}."""
    choices = Choices(format=only, **chosen)
    uploads = ((name, as_bytes(content)) for name, content in files.items())
    loaded = read_sources(into, uploaded_sources(uploads), choices)
    plan = planner.plan_import(into, loaded, choices)
    assert not [tally for tally in plan.tallies if UNEXPLAINED.words in str(tally)]
    return plan


def imported(project, files, **chosen):
    plan = planned(files, project.path, **chosen)
    importer.apply_import(project.path, plan)
    return plan


def asked(files, into=NO_PROJECT, **chosen):
    """The one question that the files raise."""
    with pytest.raises(QuestionError) as raised:
        planned(files, into, **chosen)
    (question,) = raised.value.questions
    return question


def sums(plan):
    """{coder: (found, kept, {reason: count})}"""
    return {
        tally.coder: (
            tally.found,
            tally.kept,
            {loss.reason.words: loss.count for loss in tally.losses},
        )
        for tally in plan.tallies
    }


def marked(plan):
    """{layer: {document: [(quote, concept)]}}, for a plan whose documents are all new."""
    texts = {document.id: document.text for document in plan.new_documents}
    return {
        layer.name: {
            name: [(span.text_in(texts[name]), span.concept) for span in reading.spans]
            for name, reading in layer.new.items()
        }
        for layer in plan.layers
    }


def said(plan):
    return "\n".join(plan.notices)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def region(start, end, quote, concept, key=None):
    value = {"start": start, "end": end, "text": quote, "labels": [concept]}
    return {"id": key, "from_name": "label", "to_name": "text", "type": "labels", "value": value}


def annotation(who, *results, **more):
    return {"completed_by": who, "result": list(results), "was_cancelled": False, **more}


def task(number, text, *annotations, **data):
    return {"id": number, "annotations": list(annotations), "data": {"text": text, **data}}


def answer(text, *spans, verdict="accept", **more):
    """A line of Prodigy's."""
    items = [{"start": start, "end": end, "label": concept} for start, end, concept in spans]
    return {"text": text, "_input_hash": 1, "spans": items, "answer": verdict, **more}
