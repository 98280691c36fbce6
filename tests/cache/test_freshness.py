"""After any change, what is cached equals what is worked out from nothing. The rest is kept."""

import json
import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from doubleread import DoublereadError, Project
from doubleread.corpus.guideline import Matter, Topic
from doubleread.store import caches
from doubleread.workflows import agreement, answers, diagnosis, relations
from doubleread.workflows.cache import figures
from doubleread.workflows.compare import documents, search
from doubleread.workflows.guideline import breaches, rules
from doubleread.workflows.labelling import figures as labelling_figures
from doubleread.workflows.labelling import lexicons, snapped_layers
from doubleread.workflows.project import document_filter, layers, overview
from doubleread.workflows.project.notes import (
    note_ids,
    unread_ids,
)
from doubleread.workflows.review import adjudicated
from tests.faults.parts import ask

TEXT = "mild fever and dry cough took aspirin then rash"
MARKS = [(0, 10, "SIGN"), (5, 10, "SIGN"), (19, 24, "SIGN"), (30, 37, "DRUG"), (43, 47, "SKIN")]
MILD = Matter(Topic.LEADING, ("SIGN",), ("mild",))
# Empties the caches and counts the spans afresh, without the product's help.
WIPE = """PRAGMA foreign_keys = ON; DELETE FROM comparison; DELETE FROM figure;
    DELETE FROM standing; UPDATE reading SET spans = '[]'
        WHERE layer IN (SELECT pk FROM layer WHERE kind = 'adjudicated');
    UPDATE marked SET spans = coalesce((SELECT count(*) FROM reading, json_each(reading.spans)
        WHERE reading.layer = marked.layer AND superseded_by IS NULL
        AND json_extract(value, '$[0]') = marked.concept), 0)"""


class Work:
    """Ana and Ben read d0 to d5. Cy reads d4 to d6, and alone has used RARE, in d6."""

    def __init__(self, folder, seed):
        self.folder, self.dice = folder, random.Random(seed)
        self.project = Project.create(folder / "work.doubleread")
        self.path, self.labelling = self.project.path, self.project.labelling
        self.load({"ana": range(6), "ben": range(6), "cy": range(4, 7)})
        self.edit_lexicon("fever")
        self.labelling.assign(["Kim", "Lee"], documents=["d0", "d1"], highlights="ana", time=False)

    def load(self, read, more=(), **fields):
        for coder, numbers in read.items():
            with (self.folder / f"{coder}.jsonl").open("w") as file:
                for n in numbers:
                    marks = [m for m in MARKS if self.dice.random() < 0.6] + list(more)
                    marks += [(25, 29, "RARE")] * (n == 6) + [(11, 14, "ODD")] * (n == 5)
                    record = {"id": f"d{n}", "text": TEXT, "label": marks, "ward": f"w{n % 2}"}
                    record["answers"] = {"smoker": self.dice.choice(["yes", "no", "no"])}
                    if len(marks) > 1 and self.dice.random() < 0.7:
                        record["relations"] = [
                            {"source": 0, "type": "with", "target": len(marks) - 1}
                        ]
                    print(json.dumps(record | fields), file=file)
        files = (self.folder / f"{coder}.jsonl" for coder in read)
        self.project.import_files(*files, new_coders=list(read), keep_unsure=True)

    def edit_lexicon(self, term):
        (file := self.folder / "terms.csv").write_text(f"concept,role,term\nSIGN,base,{term}\n")
        self.labelling.add_lexicons(file)

    def decide(self, document):
        disputes = self.project.disputes()
        ids = list(disputes.id[disputes.document == document][:1])
        self.project.review.decide(ids, spans=[], reviewer="Kim")

    def judge(self):
        waiting = self.labelling.candidates().query("status != 'highlight'").candidate
        for coder in ("Kim", "Lee"):
            self.labelling.label(waiting, self.dice.choice(["positive", "invalid"]), coder=coder)

    def wanted(self):
        """Each figure's function and arguments, by a name that begins with what it is of."""
        known = overview.overview(self.path).layers
        pair = (next(name for name in known if name.startswith("ana")), "ben")
        ward = documents.Filter(field=("ward", "w1"))
        wanted = {
            "pair agreement": (agreement.agreement, pair, "token"),
            "pair diagnosis": (diagnosis.diagnosis, pair),
            "answers": (answers.answers, pair),
            "pair relations": (relations.relations, pair),
            "layers": (overview.contents,),
            "pair listing": (documents.list_documents, pair, ward, True),
            "pair search": (search.search, pair, "fever", True),
            "ben consistency": (diagnosis.consistency, "ben"),
            "ben lexicon": (lexicons.try_on, "ben"),
            "ben snapping": (snapped_layers.preview, "ben", False),
            "ben corrections": (layers.count_corrections, ["ben"]),
            "gold scorecard": (diagnosis.scorecard, ("ben", "adjudicated")),
            "labels agreement": (labelling_figures.agreement,),
            "labels changes": (labelling_figures.changes,),
            "all fields": (document_filter.field_values,),
            "all notes": (note_ids,),
            "unread notes": (unread_ids,),
            "all pair": (overview.default_pair,),
            "rule preview": (rules.preview, MILD, False),
            "rule breaches": (breaches.breaches, breaches.ALL_CODERS),
            "all outside": (adjudicated.outside, pair),
        }
        return wanted | ({"cy consistency": (diagnosis.consistency, "cy")} if "cy" in known else {})

    def cached(self):
        adjudicated.refresh(self.path, create=True)  # as each page does
        return {
            name: answer(figures.cached, self.path, *how) for name, how in self.wanted().items()
        }

    def check(self):
        cached = self.cached()
        shutil.copy(self.path, wiped := self.folder / "wiped.doubleread")
        with closing(sqlite3.connect(wiped)) as db:
            db.executescript(WIPE)
        adjudicated.refresh(wiped, create=True)
        for name, (compute, *arguments) in self.wanted().items():
            assert cached[name] == answer(compute, wiped, *arguments), name
        for layer in ("adjudicated", "labelled"):
            assert lexicons.marked_in(self.path, layer) == lexicons.marked_in(wiped, layer)
        queue = """SELECT document, position, id, kind, concepts, alike FROM dispute
            JOIN comparison ON pk = comparison WHERE layers = 'disputes of 1,2' ORDER BY 1, 2"""
        spans = """SELECT layer, coalesce(counts_as, pk), sum(marked.spans) FROM marked
            JOIN concept ON pk = concept WHERE marked.spans AND NOT left_out GROUP BY 1, 2"""
        for query in (queue, spans, "SELECT * FROM standing"):
            assert ask(self.path, query) == ask(wiped, query)
        return cached


def answer(compute, *arguments):
    try:
        return compute(*arguments)
    except DoublereadError as error:
        return str(error)


def steps_of(work):
    project = work.project

    def names(old, new):
        return lambda: project.rename_concept(old, new, merge=True)

    return {
        "import of cy": lambda: work.load({"cy": [6, 7]}),
        "import of ben": lambda: work.load({"ben": [2]}, more=[(38, 42, "NEW")]),
        "import of fields": lambda: work.load({"eve": [0, 1, 2]}, patient="7", ward="w1"),
        "undo import": lambda: (
            len(project.imports().query("undone.isna()")) > 1 and project.undo_import()
        ),
        "rename RARE": names("RARE", "SELDOM"),
        "rename DRUG": names("DRUG", "ANY DRUG"),
        "rename ana": lambda: project.rename_layer("ana", "ana 2"),
        "merge ODD": names("ODD", "SKIN"),
        "merge SKIN": names("SKIN", "SIGN"),
        "leave out ODD": names("ODD", None),
        "bring back ODD": names("ODD", "ODD"),
        "leave out cy": lambda: project.rename_layer("cy", None),
        "bring back cy": lambda: project.rename_layer("cy", "cy"),
        "merge cy": lambda: project.rename_layer("cy", "ben", merge=True),
        "exclude d6": lambda: project.select(exclude="d6"),
        "filter": lambda: project.select({"ward": ["w1"]}),
        "no filter": lambda: project.select({}, include="d6"),
        "decision": lambda: work.decide("d3"),
        "rule": lambda: project.review.merge("prefer", coder="ben", reviewer="Kim"),
        "answer": lambda: rules.adopt(work.path, rules.preview(work.path, MILD, True), "Kim"),
        "undo decision": lambda: project.review.undo(reviewer="Kim"),
        "choose coders": lambda: project.review.choose_coders(["ben", "cy"]),
        "all coders": lambda: project.review.choose_coders(None),
        "lexicon": lambda: work.edit_lexicon("cough"),
        "update": lambda: work.labelling.update(1),
        "judgement": work.judge,
    }


@pytest.mark.parametrize("seed", range(2))
def test_no_order_of_changes_leaves_anything_stale(tmp_path, seed):
    work = Work(tmp_path, seed)
    steps = [*steps_of(work).values()]
    work.dice.shuffle(steps)
    for step in [steps_of(work)["answer"], steps_of(work)["rule"], *steps]:
        with suppress(DoublereadError):  # such as bringing back what is not left out
            step()
        if not adjudicated.are_under_review(work.path, ["ben"]):  # the chosen Cy has gone
            work.project.review.choose_coders(None)
        work.check()
    assert work.project.check() == []


# A change, the figures that it must keep, and the only documents that it may have compared again.
KEEPS = [
    ("decision", ("pair", "ben", "cy", "all", "labels agreement"), {"d3"}),
    ("lexicon", ("pair", "cy", "all", "gold", "ben consistency"), set()),
    ("rename RARE", ("pair listing", "pair search", "ben", "labels agreement"), set()),
    ("exclude d6", ("pair", "ben"), {"d6"}),
    ("import of cy", ("pair listing", "pair search", "ben"), {"d6", "d7"}),
    ("undo import", ("pair listing", "pair search", "ben"), {"d6", "d7"}),
    ("rename ana", ("ben", "cy", "all fields", "all notes"), set()),
    ("rename DRUG", ("all fields", "all notes"), set()),
    ("leave out ODD", ("all fields", "all notes"), {"d5"}),
    ("bring back ODD", ("all fields", "all notes"), {"d5"}),
    ("merge ODD", ("all fields", "all notes"), {"d5"}),
    ("import of ben", ("cy",), {"d2"}),
    ("undo import", ("cy",), {"d2"}),
    ("judgement", ("pair", "ben", "cy", "all", "gold"), {"d0", "d1"}),
    ("leave out cy", ("pair listing", "pair search", "ben"), {"d4", "d5", "d6"}),
    ("bring back cy", ("pair listing", "pair search", "ben"), {"d4", "d5", "d6"}),
    ("choose coders", ("pair", "ben", "cy", "all"), {f"d{n}" for n in range(6)}),
]


def test_a_change_keeps_what_it_does_not_touch(tmp_path, monkeypatch):
    work, renewed, restamp = Work(tmp_path, 0), set(), caches.restamp
    steps = steps_of(work)
    steps["rule"]()
    work.cached()

    def noting(db, cache, documents, stamps):
        held = db.execute("SELECT document FROM compared WHERE comparison = ?", [cache])
        renewed.update(f"d{pk - 1}" for (pk,) in held.fetchall() if pk in documents)
        restamp(db, cache, documents, stamps)

    monkeypatch.setattr(caches, "restamp", noting)
    for step, kept, touched in KEEPS:
        before = work.cached()
        renewed.clear()
        steps[step]()
        after = work.cached()
        assert renewed <= touched, step
        lost = [name for name in after if name.startswith(kept) and after[name] is not before[name]]
        assert lost == [], step
