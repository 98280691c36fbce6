"""Turns a sentence template into text, and remembers what each phrase of it is about.

A template holds `$facts` of the case, `{one|or another}` wordings, and `<topic phrases>` that a
coder might mark. Wordings and phrases may nest.
"""

import re
from dataclasses import dataclass
from string import Template

from tools.mammography.cases import OPPOSITE, Case
from tools.mammography.dice import Dice

ABBREVIATIONS = {
    "upper outer quadrant": "UOQ",
    "upper inner quadrant": "UIQ",
    "lower outer quadrant": "LOQ",
    "lower inner quadrant": "LIQ",
    "background parenchymal enhancement": "BPE",
    "non-mass enhancement": "NME",
    "contrast-enhanced mammography": "CEM",
    "craniocaudal": "CC",
    "mediolateral oblique": "MLO",
    "ultrasound": "US",
    "intravenous ": "IV ",
    "invasive ductal carcinoma": "IDC",
    "invasive lobular carcinoma": "ILC",
    "ductal carcinoma in situ": "DCIS",
    "multidisciplinary team": "MDT",
    "diffusion-weighted imaging": "DWI",
}
_WORDINGS = re.compile(r"\{([^{}]*)\}")
_MARKUP = re.compile(r"<([a-z-]+) |>|[^<>]+")
_A_BEFORE_VOWEL = re.compile(r"\ba (?=[aeio]|un(?!i)|ul|8|1[18] )")


@dataclass(frozen=True)
class Style:
    """How one radiologist dictates."""

    headings: tuple[str, str, str, str] | None  # history, technique, findings, conclusion
    order: tuple[str, ...]  # of the paragraphs of findings
    separator: str  # between paragraphs
    technique_first: bool = False
    abbreviates: bool = False
    centimetres: bool = False
    clock_face: bool = False
    scale: str = "BI-RADS"


@dataclass(frozen=True)
class Phrase:
    topic: str
    start: int
    end: int
    # From 0 to 1: how doubtful a case it is. Both coders see the same doubt, so they often agree
    # for reasons that a tagger cannot read off the words, as real coders do.
    doubt: float


@dataclass(frozen=True)
class Sentence:
    text: str
    phrases: tuple[Phrase, ...]
    side: str | None  # the breast that it speaks of, if only one


class Voice:
    """One radiologist dictating one case."""

    def __init__(self, case: Case, style: Style, dice: Dice) -> None:
        self.case, self.style, self.dice = case, style, dice
        site = f"the {case.quadrant} quadrant of the {case.side} breast"
        if style.clock_face:
            site = f"the {case.side} breast at {case.clock} o'clock"
        self._facts = {
            "age": str(case.age),
            "side": case.side,
            "other": OPPOSITE[case.side],
            "site": site,
            "size": self.length(case.size),
            "years": str(case.years_since_operation),
            "scale": style.scale,
            "category": str(case.category),
            "histology": dice.weighted(
                {"invasive ductal carcinoma": 3, "invasive lobular carcinoma": 1}
            ),
            "images": "subtraction images" if case.mri else "recombined images",
            "study": "breast MRI" if case.mri else "contrast-enhanced mammography",
        }

    def length(self, millimetres: int) -> str:
        if self.style.centimetres:
            return f"{millimetres // 10}.{millimetres % 10} cm"
        return f"{millimetres} mm"

    def say(self, *templates: str, about: str | None = None, **facts: object) -> list[Sentence]:
        """One of the templates as a sentence, in a list so that sentences add up to paragraphs."""
        text = Template(self.dice.pick(templates)).substitute(self._facts, **facts)
        while _WORDINGS.search(text):
            text = _WORDINGS.sub(lambda choice: self.dice.pick(choice[1].split("|")), text)
        if self.style.abbreviates:
            for words, abbreviation in ABBREVIATIONS.items():
                text = text.replace(words, abbreviation)
        return [_parse(_A_BEFORE_VOWEL.sub("an ", text), about, self.dice)]

    def sometimes(self, share: float, *templates: str, **facts: object) -> list[Sentence]:
        return self.say(*templates, about=None, **facts) if self.dice.chance(share) else []


def _parse(marked: str, side: str | None, dice: Dice) -> Sentence:
    text = ""
    opened: list[tuple[str, int]] = []
    phrases = []
    for markup in _MARKUP.finditer(marked):
        if markup[1]:
            opened.append((markup[1], len(text)))
        elif markup[0] == ">":
            topic, start = opened.pop()
            phrases.append(Phrase(topic, start, len(text), dice.fraction()))
        else:
            text += markup[0]
    if opened:
        raise ValueError(f"A phrase is not closed: {marked}")
    return Sentence(f"{text[0].upper()}{text[1:]}.", tuple(phrases), side)
