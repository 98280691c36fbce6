import json
from collections import defaultdict


def test_replaying_the_adjudicators_gives_exactly_their_gold_standard(
    project, neurotrialner, adjudicated
):
    folder = neurotrialner / "full"
    project.import_files(folder / "bvi.jsonl", folder / "sed.jsonl")
    gold, bvi, sed = (
        {r["id"]: set(map(tuple, r["label"])) for r in map(json.loads, lines.splitlines())}
        for lines in ((folder / f"{name}.jsonl").read_bytes() for name in ("gold", "bvi", "sed"))
    )
    review, by_side = project.review, defaultdict(list)
    unplaced = {key: spans - (bvi[key] & sed[key]) for key, spans in gold.items()}
    for dispute in project.disputes().itertuples():
        sides = {
            c: {tuple(span.values()) for span in spans} for c, spans in dispute.options.items()
        }
        marked = sides["bvi"] | sides["sed"]
        here = {
            g
            for g in unplaced[dispute.document]
            if any(g[0] < e and s < g[1] for s, e, _ in marked)
        }
        unplaced[dispute.document] -= here
        if side := next((coder for coder, spans in sides.items() if spans == here), None):
            by_side[side].append(dispute.id)
        else:
            review.decide(dispute.id, spans=here, reviewer="replay")
    for side, ids in by_side.items():
        review.decide(ids, take=side, reviewer="replay")
    for key in gold:
        for span in unplaced[key]:
            review.add_span(key, span, reviewer="replay")
        for span in (bvi[key] & sed[key]) - gold[key]:
            review.remove_span(key, span, reviewer="replay")

    assert {key: set(map(tuple, spans)) for key, spans in adjudicated(project).items()} == gold
    scores = project.sweep(["adjudicated", "bvi"], lambdas=[0], refits=0, part_of_speech="none")
    assert "1,093 fully settled documents of the 1,093" in scores.attrs["notices"][-1]
