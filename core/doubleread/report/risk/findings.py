"""What the risk-factor extractor found in a note, in words and as records."""

from collections.abc import Iterable, Iterator

from doubleread.corpus.i2b2_tags import MEDICATION, SMOKER, TIMES, Tag, labels_of
from doubleread.corpus.model import Document, Span
from doubleread.report.grids import Grid, Row
from doubleread.report.records import Record, span_record
from doubleread.report.risk.scores import ELEMENTS
from doubleread.risk.findings import Extraction, Finding, Rejection
from doubleread.wording import counted, listing

RESEARCH_ONLY = "This is a research tool, and not for diagnosis."
CANDIDATE_COLUMNS = ("document", "factor", "accepted", "start", "end", "quote", "times", "reason")
_NAMES = {
    "DIABETES A1C": "High A1c",
    "DIABETES glucose": "High glucose",
    "HYPERTENSION high bp": "High blood pressure",
    "HYPERLIPIDEMIA high chol.": "High cholesterol",
    "HYPERLIPIDEMIA high LDL": "High LDL",
    "OBESE BMI": "High BMI",
    "OBESE waist circum.": "Large waist",
    "SMOKER current": "Current smoker",
    "SMOKER past": "Past smoker",
    "SMOKER ever": "Smoker at some time",
    "SMOKER never": "Never a smoker",
    "FAMILY_HIST": "Family history of early CAD",
    "FAMILY_HIST present": "Family history of early CAD",
}


def factor_name(factor: str) -> str:
    """For a clinician: “Diabetes”, “High A1c” or “Medication: statin”."""
    element, _, value = factor.partition(" ")
    if factor in _NAMES or value in ("", "mention"):
        return _NAMES.get(factor, ELEMENTS[element])
    joint = ": " if element in (MEDICATION, SMOKER) else " "
    return ELEMENTS[element] + joint + value


def rejected_factor(span: Span) -> str:
    given = dict(span.attributes)
    if span.concept != MEDICATION:
        return span.concept
    return Tag(MEDICATION, type1=given.get("type1", ""), type2=given.get("type2", "")).factor


def when(finding: Finding) -> str:
    times = [tag.time.removesuffix(" DCT") for tag in finding.tags if tag.time]
    return f"{listing(times).capitalize()} the visit" if times else ""


def details(finding: Finding) -> str:
    said = [f"{when(finding)}." if when(finding) else "", *(s.note for s in finding.evidence)]
    return " ".join(dict.fromkeys(filter(None, said)))


def why(rejection: Rejection) -> str:
    named = "trained model" in rejection.reason or not rejection.by_model
    return rejection.reason if named else f"The trained model rejects it. {rejection.reason}"


def for_lack_of_data(parts: Iterable[str]) -> str:
    listed = "; ".join(parts).removesuffix(".")
    return f"For lack of training data, rules decide: {listed}." if listed else ""


def in_order(extraction: Extraction) -> list[Finding]:
    """Diseases first and drugs last, as in the paper's tables."""
    order = list(ELEMENTS)

    def place(finding: Finding) -> tuple[int, bool]:
        return order.index(finding.tags[0].element), not finding.factor.endswith("mention")

    return sorted(extraction.findings, key=place)


def note_sentence(extraction: Extraction) -> str:
    factors = [finding.factor for finding in in_order(extraction)]
    others = [factor_name(factor) for factor in factors if not factor.startswith(MEDICATION)]
    names = [name if name.startswith("CAD") else name[0].lower() + name[1:] for name in others]
    if drugs := len(factors) - len(others):
        names.append(counted(drugs, "related medication"))
    rejected = sum(not rejection.stray for rejection in extraction.rejections)
    rest = f" Rejected: {counted(rejected, 'candidate')}." if rejected else ""
    return f"Found: {listing(names)}.{rest}" if names else f"No risk factor was found.{rest}"


def note_record(note: Document, extraction: Extraction) -> Record:
    def quoted(span: Span) -> Record:
        return {**span_record(span), "quote": span.text_in(note.text)}

    findings = [
        {
            "factor": finding.factor,
            "times": [tag.time for tag in finding.tags if tag.time],
            "evidence": [quoted(span) for span in finding.evidence],
        }
        for finding in in_order(extraction)
    ]
    rejected = [
        {**quoted(rejection.span), "reason": why(rejection)} for rejection in extraction.rejections
    ]
    tags = list(labels_of(extraction.tags))
    return {"document": note.id, "tags": tags, "findings": findings, "rejected": rejected}


def candidate_records(extracted: Iterable[tuple[Document, Extraction]]) -> Iterator[Record]:
    """Flat, for a table: each piece of evidence and each rejected candidate."""
    for note, extraction in extracted:
        rows = [
            (span, f.factor, True, span.note) for f in extraction.findings for span in f.evidence
        ]
        rows += [(r.span, rejected_factor(r.span), False, why(r)) for r in extraction.rejections]
        for span, factor, accepted, reason in sorted(rows):
            times = ", ".join(time for time in TIMES if ("time", time) in span.attributes)
            place = (span.start, span.end, span.text_in(note.text))
            values = (note.id, factor, accepted, *place, times, reason)
            yield dict(zip(CANDIDATE_COLUMNS, values, strict=True))


def findings_grid(extracted: Iterable[tuple[Document, Extraction]]) -> Grid:
    def quotes(finding: Finding, text: str) -> str:
        return "; ".join(dict.fromkeys(" ".join(s.text_in(text).split()) for s in finding.evidence))

    rows = [
        Row([note.id, factor_name(finding.factor), when(finding), quotes(finding, note.text)])
        for note, extraction in extracted
        for finding in in_order(extraction)
    ]
    return Grid(["Note", "Risk factor", "When", "Evidence"], rows, text_columns=range(4))
