"""A note's sections.

The paper takes a short line that ends in a colon for a heading. We also take a heading that has
its text on the same line, and one without a colon, which is how most notes are written.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "allergies", "family", "social", "old medications", "new medications", "medications", "past",
    "systems", "examination", "results", "plan", "story", "other",
]  # fmt: skip

# The first that fits gives the kind.
_KINDS: dict[Kind, str] = {
    "allergies": r"allerg|\badrs?\b|adverse|intoleranc|sensitivit|^all$",
    "social": r"social|habits|\bsoc\b|^p?shx?$|lifestyle",
    "family": r"\bfam|^fhx?$|^fmhx?$",
    "old medications": r"(discontinued|stopped|previous|prior|past|inactive) (med|drug)"
    r"|med\w* (discontinued|stopped|tried)|^stop .*med",
    "new medications": r"new (med|prescr)|med\w* (started|prescribed|ordered)|^start .*med",
    "medications": r"\bmed(ication|icine)?s\b|medication|prescriptions|^rx$|^drugs$|regimen",
    "story": r"present(ing)? (illness|complaint)|\bhpi\b|complaint|^cc$|subjective|course|interval"
    r"|reason|^history$",
    "past": r"\bp[ms]+hx?\b|(past|medical|surgical|cardiac) (history|hx)|problem|risk factors",
    "systems": r"systems|\bros\b|review of symptoms",
    "examination": r"exam|^pex?$|vital|^vs$|objective|physical",
    "results": r"result|\blab|\bdata\b|studies|imaging|\btests\b",
    "plan": r"assessment|\bplan|impression|recommend|instruction|^a p$|diagnos[ie]s|disposition"
    r"|follow up|orders|conclusion",
}
_KIND_PATTERNS = [(kind, re.compile(pattern)) for kind, pattern in _KINDS.items()]
# Only a heading made of these words alone has a kind, so "Seasonal allergies:" has none.
_HEADING_WORD = re.compile(
    r"a|p|all|and|at|of|on|to|for|the|active|admission|adrs?|adverse|allergy|allergies|assessment"
    r"|brief|cardiac|cc|chief|complaints?|conclusions?|course|current|data|diagnos[ie]s|diagnostic"
    r"|discharge|discontinued|disposition|drugs?|exam|examination|factors|fam|family|fm?hx?|final"
    r"|findings|follow|food|habits|history|home|hospital|hpi|hx|illness|imaging|impressions?"
    r"|inactive|instructions?|interval|intolerances?|known|labs?|laboratory|lifestyle|list"
    r"|medical|meds?|medications?|medicines|narrative|new|objective|ordered|orders|other"
    r"|outpatient|past|patient|pex?|personal|pertinent|physical|plans?|p[ms]+hx?|prescribed"
    r"|prescriptions|present|presenting|previous|prior|problems?|reactions?|reason|recent"
    r"|recommendations?|regimen|relevant|results?|review|risk|ros|rx|sensitivities|shx?|signs"
    r"|soc|social|started|stopped|studies|subjective|surgical|symptoms|systems|tests|transfer"
    r"|tried|up|visit|vitals?|vs|continue|start|stop|taking|these|following"
)
_LINE = re.compile(r"[^\r\n]+")
_LABEL = re.compile(
    r"(?:^[\s#*•-]*|(?<=[.;])\s+|(?<!\s)\s\s+)([^\W\d][\w &/'()-]{0,60}?)\**\s?:(?!\d)"
)
_NOTHING = re.compile(
    r"\W*(nkda|nka|none|no known[\w ]*|non-?contributory|n/?c|n/a)\b\.?\s*$", re.I
)
_TURNS_TO_PATIENT = re.compile(
    r"\W*(?!.*allerg)(?:(?:\w+ +){0,2}(?:meds|medications|prescriptions)\b(?!:)"
    r"|(?:vitals?|vs|bp|labs?|on exam\w*)\b)",
    re.I,
)
_DASHED_LABEL = re.compile(r"\s*([A-Za-z][A-Za-z /]{1,30}?) ?- ")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")
_RELATIVE = re.compile(
    r"mother|father|parent|brother|sister|sibling|son|daughter|child|[mp]aternal"
)
_MOST_WORDS = 9


@dataclass(frozen=True, slots=True)
class Section:
    start: int
    body: int  # where the heading ends
    name: str
    kind: Kind


def find_sections(text: str) -> list[Section]:
    """In order, starting with a nameless one. A subheading keeps the kind of its section."""
    sections = [Section(0, 0, "", "other")]
    opened_inline = False
    previous_end = 0
    for line in _LINE.finditer(text):
        if line[0].isspace():
            continue
        current = sections[-1]
        # Running on too far would hide the patient's own drugs and diseases, so these end early.
        if current.kind in ("allergies", "family"):
            body = text[max(current.body, previous_end - 200) : previous_end]
            apart = _BLANK_LINE.search(text, previous_end, line.start())
            about_relative = current.kind == "family" and _RELATIVE.search(line[0][:40].lower())
            wrapped = line[0].lstrip()[0].islower()
            ended = apart and opened_inline and not about_relative and not wrapped
            if ended or _NOTHING.match(body) or _TURNS_TO_PATIENT.match(line[0]):
                sections.append(Section(line.start(), line.start(), "", "other"))
        for start, end, name, alone in _headings(line[0]):
            kind = _kind(name)
            current = sections[-1]
            if kind:
                opened_inline = not alone
            elif start and not alone:
                continue
            elif current.kind in ("allergies", "family") and not _RELATIVE.search(name):
                has_body = previous_end > current.body
                apart = _BLANK_LINE.search(text, previous_end, line.start())
                # A drug in capitals on a line of its own looks just like a heading.
                real = ":" in line[0] or any(map(_HEADING_WORD.fullmatch, name.split()))
                kind = "other" if real and has_body and (apart or opened_inline) else None
            at = line.start()
            sections.append(Section(at + start, at + end, name, kind or current.kind))
        previous_end = line.end()
    return sections


def _headings(line: str) -> Iterator[tuple[int, int, str, bool]]:
    """Start, end and name of each, and whether it has the line to itself."""
    if (dashed := _DASHED_LABEL.match(line)) and _kind(_name(dashed[1])):
        yield 0, dashed.end(), _name(dashed[1]), False
    if ":" in line:
        for label in _LABEL.finditer(line):
            name = _name(label[1])
            alone = not line[label.end() :].strip(" \t*")
            if len(name.split()) <= (_MOST_WORDS if alone else 5):
                yield label.start(1) if label.start() else 0, label.end(), name, alone
    elif len(line) < 60 and not re.search(r"[\d,.]|^\s*[•-]", line):
        name = _name(line)
        if name and (_kind(name) or (line.isupper() and len(name.split()) <= 5)):
            yield 0, len(line), name, True


def _name(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.lower()))


def _kind(name: str) -> Kind | None:
    if all(map(_HEADING_WORD.fullmatch, name.split())):
        return next((kind for kind, pattern in _KIND_PATTERNS if pattern.search(name)), None)
    return None
