"""Which column of a table holds what: guessed from its heading, unless the user has said."""

import re
from collections.abc import Mapping, Sequence

from doubleread.formats.parsed import clean_name

# For each role, the headings that mean it, best first, in lower case and without punctuation.
HEADINGS = {
    role: headings.split()
    for role, headings in {
        "document": "document documentid docid doc noteid reportid textid file filename pmid id",
        "coder": "coder coderid codername codedby annotator annotatorid annotatorname annotatedby "
        "labeler labeller labeledby labelledby rater raterid reader user username userid "
        "abstractor abstractorid abstractedby",
        "start": "start startoffset begin beginoffset startchar charstart spanstart annostart from",
        "end": "end endoffset endchar charend spanend annoend stop to",
        "concept": "concept label entitytype tag type category class entity",
        "quote": "quote spantext annotext coveredtext mention span",
        "text": "documenttext doctext fulltext notetext reporttext text",
        "fragments": "fragments",
        "attributes": "attributes",
        "note": "note notes comment comments",
        "labels": "documentlabels",
        "span id": "spanid",
        "span links": "spanlinks",
    }.items()
}
# Any number of columns may have these roles. The heading names the attribute, field or question.
NAMED_ROLES = ("attribute", "field", "question")
# These are questions too, and also say how the answers are spelled.
VERBATIM, NUMBER = "verbatim", "number"
DECIMAL_MARKS = {"decimal-point": ".", "decimal-comma": ","}
SPELLINGS = (VERBATIM, NUMBER, *DECIMAL_MARKS)
ROLES = (*HEADINGS, *NAMED_ROLES, *SPELLINGS)
_KNOWN = {heading for headings in HEADINGS.values() for heading in headings}


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())


def may_be_row_number(heading: str, value: str) -> bool:
    """A script that prepares the tasks often just counts them."""
    return plain_heading(heading) == "id" and value.isdigit()


def known_headings(row: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How much the row looks like a header. A number is a column's position, not its heading."""
    known = _KNOWN | {plain_heading(name) for name in chosen if not name.isdigit()}
    return len(known.intersection(plain_heading(cell) for cell in row if len(cell) < 200) - {""})


def roles_of(header: Sequence[str], chosen: Mapping[str, str]) -> dict[int, str]:
    """The role at each position: a key of HEADINGS, "attribute:NAME", "text:2" or the like."""
    plain = [plain_heading(name) for name in header]
    roles: dict[int, str] = {}
    for heading, role in chosen.items():
        for i in (i for i, name in enumerate(plain) if name and name == plain_heading(heading)):
            if (named := without_spelling(role)) in NAMED_ROLES:
                roles[i] = f"{named}:{clean_name(re.sub(f'^({named}|{VERBATIM}):', '', header[i]))}"
            else:  # a later choice takes the role from an earlier one
                roles = {j: other for j, other in roles.items() if other != role or not role}
                roles[i] = role
    for i, name in enumerate(header):
        prefix, _, rest = name.partition(":")
        prefix, rest = plain_heading(prefix).replace(VERBATIM, "question"), clean_name(rest)
        if (prefix in NAMED_ROLES and rest) or (prefix == "text" and rest.isdigit()):
            roles.setdefault(i, f"{prefix}:{rest}")
        elif plain[i] == "batch":
            roles.setdefault(i, "field:batch")
    for role, headings in HEADINGS.items():
        free = [i for heading in headings for i, name in enumerate(plain) if name == heading]
        free = [i for i in free if i not in roles]
        if free and role not in roles.values():
            roles[free[0]] = role
    return {i: role for i, role in sorted(roles.items()) if role}


def without_spelling(role: str) -> str:
    return "question" if role in SPELLINGS else role


def spelling_of(heading: str, chosen: Mapping[str, str]) -> str:
    """One of SPELLINGS, if the user or the heading says it. Else empty."""
    said = {plain_heading(name): role for name, role in chosen.items()}
    role = said.get(plain_heading(heading), VERBATIM * heading.startswith(f"{VERBATIM}:"))
    return role if role in SPELLINGS else ""
