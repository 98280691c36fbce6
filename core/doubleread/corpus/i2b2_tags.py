"""What a whole note says about a risk factor, as the i2b2 2014 shared task records it."""

from collections.abc import Iterable
from dataclasses import dataclass

from doubleread.corpus.model import Span

BEFORE, DURING, AFTER = TIMES = ("before DCT", "during DCT", "after DCT")  # DCT: the note's date
MEDICATION, SMOKER, FAMILY_HIST = "MEDICATION", "SMOKER", "FAMILY_HIST"
INDICATORS = {
    "DIABETES": ("mention", "A1C", "glucose"),
    "CAD": ("mention", "event", "test", "symptom"),
    "HYPERTENSION": ("mention", "high bp"),
    "HYPERLIPIDEMIA": ("mention", "high chol.", "high LDL"),
    "OBESE": ("mention", "BMI", "waist circum."),
    FAMILY_HIST: ("present", "not present"),
}
STATUSES = ("current", "past", "ever", "never", "unknown")
DRUG_CLASSES = (
    "ACE inhibitor",
    "amylin",
    "anti diabetes",
    "ARB",
    "aspirin",
    "beta blocker",
    "calcium channel blocker",
    "diuretic",
    "DPP4 inhibitors",
    "ezetimibe",
    "fibrate",
    "insulin",
    "metformin",
    "niacin",
    "nitrate",
    "statin",
    "sulfonylureas",
    "thiazolidinedione",
    "thienopyridine",
)
# The task's scorer knows these too, but the extractor does not look for them.
OTHER_DRUG_CLASSES = ("GLP1 agonists", "meglitinides", "obesity")
CLASSES = ("type1", "type2")  # the attributes that hold a drug's class; a combination has two
# A label of a reading whose spans leave no mention out, so that any other candidate is invalid.
EVERY_MENTION = "every mention is labelled"
# For each element, the attributes that tell its tags apart.
ATTRIBUTES = {
    **dict.fromkeys(INDICATORS, ("time", "indicator")),
    FAMILY_HIST: ("indicator",),
    SMOKER: ("status",),
    MEDICATION: ("time", *CLASSES),
}
_SPELLINGS = {
    value.lower(): value
    for values in (TIMES, STATUSES, DRUG_CLASSES, OTHER_DRUG_CLASSES, *INDICATORS.values())
    for value in values
}


@dataclass(frozen=True, slots=True, order=True)
class Tag:
    """Two tags are equal exactly when the task's scorer takes them to be.

    Values are compared without case but are not trimmed, the two classes of a combination have no
    order, and an attribute that does not count for the element is dropped.
    """

    element: str
    indicator: str = ""
    time: str = ""
    status: str = ""
    type1: str = ""
    type2: str = ""

    def __post_init__(self) -> None:
        if self.element not in ATTRIBUTES:
            raise ValueError(f"{self.element!r} is not one of {', '.join(ATTRIBUTES)}.")
        pair = sorted((self.type1, self.type2), key=lambda name: (not name, name.lower()))
        given = {"indicator": self.indicator, "time": self.time, "status": self.status}
        for name, value in {**given, "type1": pair[0], "type2": pair[1]}.items():
            counted = value.lower() if name in ATTRIBUTES[self.element] else ""
            object.__setattr__(self, name, _SPELLINGS.get(counted, counted))

    @property
    def attributes(self) -> dict[str, str]:
        """Those that count, by their names in the XML."""
        return {name: getattr(self, name) for name in ATTRIBUTES[self.element]}

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(name for name in (self.type1, self.type2) if name)

    @property
    def concept(self) -> str:
        """That of the spans that are evidence for it, such as “DIABETES A1C” or “MEDICATION”."""
        if self.element == FAMILY_HIST or not self.indicator:
            return self.element
        return f"{self.element} {self.indicator}"

    @property
    def factor(self) -> str:
        """The tag without its time, such as “MEDICATION ARB + diuretic” or “SMOKER past”."""
        value = self.indicator or self.status or " + ".join(self.classes)
        return f"{self.element} {value}" if value else self.element

    @property
    def label(self) -> str:
        """The tag as a label of a reading, such as “DIABETES A1C, before DCT”."""
        return f"{self.factor}, {self.time}" if self.time else self.factor

    def unknown_values(self) -> list[str]:
        """The attributes whose value is none of the task's. Such a tag is scored as written."""
        drugs = DRUG_CLASSES + OTHER_DRUG_CLASSES
        known = {"time": TIMES, "status": STATUSES, "type1": drugs, "type2": (*drugs, "")}
        known["indicator"] = INDICATORS.get(self.element, ())
        return [name for name, value in self.attributes.items() if value not in known[name]]


def tag_from_label(label: str) -> Tag | None:
    """The reverse of `Tag.label`. None for a label of another kind."""
    factor, time = label.rsplit(", ", 1) if ", " in label else (label, "")
    element, _, value = factor.partition(" ")
    if element not in ATTRIBUTES:
        return None
    if "time" not in ATTRIBUTES[element]:
        value = label.partition(" ")[2]
    type1, _, type2 = value.partition(" + ")
    return Tag(element, value, time, value, type1, type2)


def tags_in(labels: Iterable[str]) -> frozenset[Tag]:
    """The tags among a reading's labels."""
    return frozenset(filter(None, map(tag_from_label, labels)))


def labels_of(tags: Iterable[Tag]) -> tuple[str, ...]:
    return tuple(sorted({tag.label for tag in tags}))


def classes_of(span: Span) -> frozenset[str]:
    return frozenset(value for name, value in span.attributes if name in CLASSES)


def tags_of_span(span: Span) -> frozenset[Tag]:
    """What the span would be evidence for: a tag for each of its times. Its label is not heeded.

    Empty for a concept that is no risk factor, and for a span that lacks its time or status.
    """
    element, _, indicator = span.concept.partition(" ")
    given = dict(span.attributes)
    if element == FAMILY_HIST:
        return frozenset({Tag(element, given.get("indicator", "present"))})
    if element == SMOKER:
        return frozenset({Tag(element, status=given["status"])} if "status" in given else ())
    if element not in ATTRIBUTES:
        return frozenset()
    type1, type2 = given.get("type1", ""), given.get("type2", "")
    times = (value for name, value in span.attributes if name == "time")
    return frozenset(Tag(element, indicator, time, "", type1, type2) for time in times)
