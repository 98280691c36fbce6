"""Upkeep in any order, against a model that keeps its own record of the decisions.

The text has separate slots, and a coder marks each at most once. So a slot is one place, however
its disputes are drawn. The model knows coders and concepts by their first names.
"""

import json
import random
from dataclasses import dataclass, field

import pytest

from doubleread import Project

TEXT, SLOTS, WIDTH = "abcdefghi " * 3, range(3), 10
CONCEPTS = ("X", "Y", "Z")
READS = {"ana": ["d1"], "ana2": ["d2"], "ben": ["d1", "d2"], "cy": ["d1", "d2"]}
OWN_END, WRONG_END = 7, 9  # a coder's span is 3 or 5 long


@dataclass
class Answer:
    reviewer: str
    slot: tuple
    seen: set  # (length, concept), with the concepts as they were merged then
    result: set
    roots: dict
    lapsed: bool = False


@dataclass
class Model:
    marks: dict  # by coder and slot: (length, concept)
    roots: dict = field(default_factory=lambda: {concept: concept for concept in CONCEPTS})
    names: dict = field(default_factory=lambda: {name: name for name in (*CONCEPTS, *READS)})
    out: set = field(default_factory=set)
    same_as: dict = field(default_factory=dict)
    imports: list = field(default_factory=list)  # "cy", or the wrong one of "ben"
    answers: list = field(default_factory=list)

    def readers(self, document):
        here = (c for c in READS if document in READS[c] and (c != "cy" or "cy" in self.imports))
        return [c for c in here if self.same_as.get(c, c) not in self.out]

    def shown(self, spans):
        return {(n, self.roots[c]) for n, c in spans if self.roots[c] not in self.out}

    def marked(self, coder, slot):
        if coder == "ben" and "ben" in self.imports:
            return {(WRONG_END, "X")}
        return self.marks[coder, slot]

    def at(self, slot):
        return [answer for answer in self.answers if answer.slot == slot and not answer.lapsed]

    def gold(self, slot):
        """None while it is open."""
        marked = [self.marked(coder, slot) for coder in self.readers(slot[0])]
        versions = [self.shown(own) for own in marked]
        unseen = {
            (n, c)
            for own in marked
            for n, c in own
            if self.shown([(n, c)]) and not any((n, a.roots[c]) in a.seen for a in self.at(slot))
        }
        if unseen and any(version != versions[0] for version in versions):
            return None
        if unseen == {span for own in marked for span in own if self.shown([span])}:
            kept = versions[0]
        else:
            kept = {span for span in unseen if all(span in own for own in marked)}
        return self.shown(kept | (self.at(slot)[-1].result if self.at(slot) else set()))


class Upkeep:
    """Each step changes the project and the model alike, or does nothing if it cannot be taken."""

    def __init__(self, folder, dice):
        self.folder, self.dice = folder, dice
        self.project = Project.create(folder / "model.doubleread")
        slots = [(document, i) for document in ("d1", "d2") for i in SLOTS]
        usual = {slot: (3, CONCEPTS[i % 3]) for i, slot in enumerate(slots)}
        self.model = Model({(c, slot): self.mark(usual[slot]) for c in READS for slot in slots})
        for slot in slots:  # so that every concept stays in use
            self.model.marks["ana" if slot[0] == "d1" else "ana2", slot] = {usual[slot]}
        self.load("ana", "ana2", "ben")

    def mark(self, usual):
        other = (self.dice.choice([3, 5]), self.dice.choice(CONCEPTS))
        return self.dice.choice([{usual}, {usual}, {other}, {other}, set()])

    def load(self, *coders):
        for coder in coders:
            with (self.folder / f"{coder}.jsonl").open("w") as file:
                for document in READS[coder]:
                    marked = ((i, self.model.marked(coder, (document, i))) for i in SLOTS)
                    spans = [[i * WIDTH, i * WIDTH + n, c] for i, own in marked for n, c in own]
                    print(json.dumps({"id": document, "text": TEXT, "label": spans}), file=file)
        files = (self.folder / f"{coder}.jsonl" for coder in coders)
        self.project.import_files(*files, new_coders=coders)

    def decide(self):
        model, slot = self.model, (self.dice.choice(["d1", "d2"]), self.dice.choice(SLOTS))
        versions = [model.shown(model.marked(coder, slot)) for coder in model.readers(slot[0])]
        seen, earlier = set().union(*versions), model.at(slot)
        # Where an earlier answer has a place of its own now, the model's slot is two places.
        apart = any(a.result and not (model.shown(a.seen) & seen) for a in earlier)
        hidden = any(len(model.shown(a.result)) < len(a.result) for a in earlier)
        wrong = "ben" in model.imports
        if len(versions) < 2 or not seen or apart or hidden:
            return
        if wrong and not any(n == WRONG_END for n, _ in seen):
            return
        own = {(OWN_END, self.dice.choice(sorted(seen))[1])}
        result, reviewer = self.dice.choice([set(), own, *versions]), self.dice.choice("KL")
        start, who = slot[1] * WIDTH, {"reviewer": reviewer, "overrule": True}
        if all(version == seen for version in versions):
            if model.gold(slot) != seen or any(a.result for a in earlier):
                return
            ((n, concept),), result = seen, set()
            self.project.review.remove_span(
                slot[0], (start, start + n, model.names[concept]), **who
            )
        else:
            (dispute,) = (
                row.id
                for row in self.project.disputes().itertuples()
                if (row.document, max(row.options.values(), key=len)[0]["start"])
                == (slot[0], start)
            )
            spans = [(start, start + n, model.names[concept]) for n, concept in result]
            self.project.review.decide(dispute, spans=spans, **who)
        model.answers.append(Answer(reviewer, slot, seen, result, dict(model.roots), wrong))

    def undo_decision(self):
        if self.model.answers:
            assert self.project.review.undo(reviewer=self.model.answers.pop().reviewer) == 1

    def concepts(self):
        return sorted(set(self.model.roots.values()) - self.model.out)

    def coders(self):
        absent = {*self.model.same_as, *({"cy"} - set(self.model.imports))}
        return [coder for coder in READS if coder not in absent and coder not in self.model.out]

    def change(self, thing, new, merge=False):
        rename = self.project.rename_concept if thing in CONCEPTS else self.project.rename_layer
        rename(self.model.names[thing], new, merge=merge)

    def can_change(self, thing):
        """A concept that only coders who are left out have used is not on offer."""
        return thing in READS or self.model.names[thing] in self.project.info().attrs["concepts"]

    def rename(self):
        thing = self.dice.choice([*self.concepts(), *set(self.coders()) & {"ana"}, "ben"])
        if thing not in self.model.out and self.can_change(thing):
            self.change(thing, f"{self.model.names[thing]}'")
            self.model.names[thing] += "'"

    def merge_concepts(self):
        if len(concepts := list(filter(self.can_change, self.concepts()))) > 1:
            old, into = self.dice.sample(concepts, 2)
            self.change(old, self.model.names[into], merge=True)
            self.model.roots = {c: into if r == old else r for c, r in self.model.roots.items()}

    def merge_coders(self):
        if {"ana", "ana2"} <= set(self.coders()):
            self.change("ana2", self.model.names["ana"], merge=True)
            self.model.same_as["ana2"] = "ana"

    def leave_out(self):
        things = [*self.concepts(), *(self.coders() if len(self.coders()) > 2 else [])]
        if things and self.can_change(thing := self.dice.choice(things)):
            self.change(thing, None)
            self.model.out.add(thing)

    def bring_back(self):
        if self.model.out:
            self.model.out.remove(thing := self.dice.choice(sorted(self.model.out)))
            self.change(thing, self.model.names[thing])

    def import_more(self):
        if (coder := self.dice.choice(["cy", "cy", "ben"])) not in self.model.imports:
            self.model.imports.append(coder)
            self.load(coder)

    def undo_import(self):
        if self.model.imports and (self.model.imports[-1] == "ben" or len(self.coders()) > 2):
            self.project.undo_import()
            if self.model.imports.pop() == "cy":
                self.model.out.discard("cy")

    def check(self):
        model, out = self.model, self.folder / "gold.jsonl"
        if "ben" in model.imports or len(self.coders()) < 2:
            return
        expected, still_open = {}, 0
        for document in (d for d in ("d1", "d2") if len(model.readers(d)) > 1):
            gold = [model.gold((document, i)) for i in SLOTS]
            still_open += gold.count(None)
            if None not in gold:
                expected[document] = sorted(
                    [i * WIDTH, i * WIDTH + n, model.names[concept]]
                    for i in SLOTS
                    for n, concept in gold[i]
                )
        self.project.export(out, layer="adjudicated", format="jsonl")
        records = map(json.loads, out.read_text().splitlines())
        assert {record["id"]: record["label"] for record in records} == expected
        assert self.project.review.progress()["open"] == still_open


@pytest.mark.parametrize("seed", range(8))
def test_upkeep_in_any_order_gives_the_models_gold_standard(tmp_path, seed):
    upkeep = Upkeep(tmp_path, dice := random.Random(seed))
    steps = [upkeep.rename, upkeep.merge_concepts, upkeep.merge_coders, upkeep.import_more]
    steps += [upkeep.leave_out, upkeep.bring_back, upkeep.undo_import, upkeep.undo_decision] * 2
    for _ in range(12):
        upkeep.decide()
    for _ in range(30):
        dice.choice([dice.choice(steps), dice.choice(steps), upkeep.decide])()
        upkeep.check()
    assert upkeep.project.check() == []
