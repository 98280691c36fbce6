"""Agreement from import to import, and before and after each rule, in words and grids."""

from doubleread.agreement.bootstrap import Estimate
from doubleread.agreement.contrasts import Contrast, Measured
from doubleread.diagnosis.rounds import History, RuleEffect
from doubleread.report.grids import Grid, Row, View, interval_notes, with_interval
from doubleread.report.words import in_a_sentence, number, signed
from doubleread.wording import counted, listing

ROUND = "round-"  # starts the name of a finding whose evidence is a group of documents
ONLY_NEW = (
    "Only new documents show whether the guideline got better. In recoded ones, the coders could "
    "know where they had differed."
)
ABOUT_RULES = (
    "Rules that were made between the same two imports share their before and after. New "
    "documents may also be easier or harder than the earlier ones."
)
_GROUPS = {
    "earlier": "the documents from before {}",
    "new": "the documents that are new with {}",
    "mixed": "the documents read once before {} and once after",
    "recoded": "the documents recoded with {}",
    "targeted": "the targeted documents of {}",
}
_NONE = "–"


def group_view(event: str, group: str) -> View:
    """`event` is as in “import 2” or “rule 1”."""
    readings = "after" if group in ("recoded", "targeted") else "before"
    return {"finding": f"{ROUND}{event.replace(' ', '-')}-{group}", "readings": readings}


def group_title(event: str, group: str) -> str:
    return _GROUPS[group].format(event)


def history_sentences(history: History) -> list[str]:
    """The first is the headline: about the latest new documents, if there were earlier ones."""
    coders = listing(history.coders)
    latest_first = [r for r in history.rounds[::-1] if r.as_of.documents or r.targeted.documents]
    if not latest_first:
        return [f"{coders} have read no document in common."]
    said = []
    compared = (r for r in latest_first if r.new.before.documents and r.new.after.documents)
    if new := next(compared, None):
        earlier, later = new.new.before, new.new.after
        said.append(
            f"On the {counted(later.documents, 'new document')} of import {new.imported}, {coders} "
            f"agree with κ = {in_a_sentence(later.estimate, named=True)}, against "
            f"{number(earlier.estimate.value)} on the {earlier.documents:,} from before. "
            f"{_verdict(new.new)}"
        )
    else:
        said.append(f"{coders} have one round of documents in common so far.")
        said.append("Import their next round to see whether agreement moves.")
    if recoded := next((r for r in latest_first if r.recoded.after.documents), None):
        how = "mended" if recoded.mends else "recoded"
        said.append(f"Import {recoded.imported} {how} {_moved(recoded.recoded)}")
    if targeted := next((r for r in latest_first if r.targeted.documents), None):
        said.append(
            f"The other figures of import {targeted.imported} leave out its "
            f"{counted(targeted.targeted.documents, 'targeted document')}, with κ = "
            f"{number(targeted.targeted.estimate.value)}."
        )
    return said


def rounds_grid(history: History, kappas: bool = True) -> Grid:
    """Without `kappas` it only counts the documents, as where there are no spans."""
    has_recoded = any(r.recoded.after.documents for r in history.rounds)
    has_targeted = any(r.targeted.documents for r in history.rounds)
    rows = []
    for r in history.rounds:
        event, then = f"import {r.imported}", {"import": str(r.imported)}
        parts: list[tuple[Measured, Estimate | None, View]] = [
            (r.as_of, None, then),
            (r.new.after, r.new.change, group_view(event, "new")),
        ]
        if has_recoded:
            parts.append(
                (r.recoded.after, r.recoded.change, {**group_view(event, "recoded"), **then})
            )
        if has_targeted:
            parts.append((r.targeted, None, group_view(event, "targeted")))
        cells, links = [f"{r.imported}{' (mends)' if r.mends else ''}\n{r.at[:10]}"], {}
        for measured, change, view in parts:
            if measured.documents:
                links[len(cells)] = view
            cells.append(f"{measured.documents:,}" if measured.documents else _NONE)
            if kappas:
                cells.append(_cell(measured))
                cells += [] if change is None else [_change(change)]
        rows.append(Row(cells, links=links))
    groups = [("All so far", False), ("New", True)]
    groups += [("Recoded", True)] * has_recoded + [("Targeted", False)] * has_targeted
    headings = ["Import"]
    for name, moves in groups:
        headings.append(f"{name}\ndocuments")
        headings += [f"{name}\n{what}" for what in ("κ", "change")[: kappas * (1 + moves)]]
    note = (
        "“All so far” is as that import left them, with any recoding. New documents are set "
        "against the baseline of the earlier ones, and recoded ones against their own versions "
        "from before. Under each figure is its 95% interval."
    )
    notes = [note, *interval_notes(rows, history.resampled)] if kappas else []
    return Grid(headings, rows, notes, opens_concepts=False)


def effect_sentences(effect: RuleEffect) -> list[str]:
    concepts = listing(effect.rule.matter.concepts)
    new, recoded = effect.contrasts["new"], effect.contrasts["recoded"]
    own, said = new["concept_kappa"], []
    if not own.after.documents:
        said.append("The two have not both read a new document since this rule was made.")
    elif not own.before.documents:
        said.append("The two had no document in common before this rule was made.")
    else:
        said.append(
            f"On {counted(own.after.documents, 'new document')} since this rule, the κ of "
            f"{concepts} is {in_a_sentence(own.after.estimate)}, against "
            f"{number(own.before.estimate.value)} before. {_verdict(own)}"
        )
        if breaches := new.get("breaches"):
            rates = (number(side.estimate.value, 1) for side in (breaches.after, breaches.before))
            said.append(
                "The two break it in {} places in 100 documents, against {}.".format(*rates)
            )
    if recoded["kappa"].after.documents:
        said.append(f"They recoded {_moved(recoded['concept_kappa'], f'the κ of {concepts}')}")
    return said


def effect_grid(effect: RuleEffect, history: History) -> Grid:
    def row(name: str, group: str, side: str, view: View) -> Row:
        sides = {what: getattr(own, side) for what, own in effect.contrasts[group].items()}
        documents = sides["kappa"].documents
        cells = [_cell(measured, _digits(what)) for what, measured in sides.items()]
        return Row([name, f"{documents:,}", *cells], links={1: view} if documents else {})

    def change(group: str) -> Row:
        moved = effect.contrasts[group].items()
        return Row(["Change", "", *(_change(c.change, _digits(w)) for w, c in moved)], total=True)

    rule = effect.rule
    rows = [row("Before the rule", "new", "before", group_view(rule.name, "earlier"))]
    rows += [row("New documents", "new", "after", group_view(rule.name, "new")), change("new")]
    if effect.contrasts["mixed"]["kappa"].after.documents:
        name = "Read once before, and once after"
        rows.append(row(name, "mixed", "after", group_view(rule.name, "mixed")))
    if effect.contrasts["recoded"]["kappa"].after.documents:
        view = group_view(rule.name, "recoded")
        # The latest import at the time may be another coder's, or have been undone.
        last = max(r.imported for r in history.rounds if r.imported <= rule.after_import)
        then = {**view, "import": str(last)}
        rows.append(row("Recoded documents, before", "recoded", "before", then))
        rows += [row("Recoded documents, now", "recoded", "after", view), change("recoded")]
    headings = ["", "Documents", "κ\nall concepts", f"κ\n{listing(rule.matter.concepts)}"]
    headings += ["Places that break it\nin 100 documents"] * (rule.yes is not None)
    return Grid(headings, rows, interval_notes(rows, history.resampled), opens_concepts=False)


def _verdict(moved: Contrast) -> str:
    change = moved.change
    if change.value is None or change.low is None or change.high is None:
        return "The two cannot be compared."
    amount = f"{signed(change.value, 3)} ({signed(change.low, 3)} to {signed(change.high, 3)})"
    if not change.reliable:
        return f"There are too few documents to trust the change of {amount}."
    if change.low > 0 or change.high < 0:
        return f"That is a {'rise' if change.low > 0 else 'fall'} beyond chance: {amount}."
    return f"The change of {amount} could be chance."


def _moved(recoded: Contrast, what: str = "κ") -> str:
    before, after = (number(side.estimate.value) for side in (recoded.before, recoded.after))
    documents = counted(recoded.after.documents, "document")
    return f"{documents}, on which {what} went from {before} to {after}."


def _digits(measure: str) -> int:
    return 1 if measure == "breaches" else 3


def _cell(measured: Measured, digits: int = 3) -> str:
    return with_interval(measured.estimate, digits) if measured.documents else _NONE


def _change(change: Estimate, digits: int = 3) -> str:
    if change.value is None:
        return _NONE
    return ("+" if round(change.value, digits) > 0 else "") + with_interval(change, digits)
