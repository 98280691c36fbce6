"""Lays a case's sentences out as a report, in one radiologist's style."""

from collections.abc import Callable
from dataclasses import dataclass

from tools.mammography import findings
from tools.mammography.cases import draw_case
from tools.mammography.conclusion import conclusion
from tools.mammography.dice import Dice
from tools.mammography.dictation import Sentence, Style, Voice
from tools.mammography.lesions import enhancement
from tools.mammography.preamble import history, technique

PARAGRAPHS: dict[str, Callable[[Voice], list[Sentence]]] = {
    "mammogram": findings.mammogram,
    "surgery": findings.surgery,
    "implants": findings.implants,
    "enhancement": enhancement,
    "nodes": findings.nodes,
}
STYLES = (
    Style(
        headings=("INDICATION: ", "TECHNIQUE: ", "FINDINGS:\n", "IMPRESSION:\n"),
        order=("mammogram", "surgery", "implants", "enhancement", "nodes"),
        separator="\n\n",
        centimetres=True,
        clock_face=True,
    ),
    Style(
        headings=("Clinical details: ", "Protocol: ", "Report: ", "Conclusion: "),
        order=("implants", "mammogram", "enhancement", "surgery", "nodes"),
        separator="\n",
    ),
    Style(
        headings=("Hx: ", "Exam: ", "Findings: ", "Imp: "),
        order=("mammogram", "enhancement", "nodes", "surgery", "implants"),
        separator="\n",
        technique_first=True,
        abbreviates=True,
        clock_face=True,
        scale="BIRADS",
    ),
    Style(
        headings=("HISTORY\n", "PROCEDURE\n", "DESCRIPTION\n", "OPINION\n"),
        order=("surgery", "mammogram", "enhancement", "implants", "nodes"),
        separator="\n\n",
        technique_first=True,
        centimetres=True,
        scale="ACR BI-RADS",
    ),
    Style(
        headings=None,
        order=("mammogram", "implants", "surgery", "nodes", "enhancement"),
        separator="\n\n",
    ),
    Style(
        headings=None,
        order=("surgery", "implants", "mammogram", "enhancement", "nodes"),
        separator=" ",
        abbreviates=True,
    ),
)


@dataclass(frozen=True)
class Placed:
    """A sentence, and where it stands in its report."""

    sentence: Sentence
    start: int
    paragraph: int


@dataclass(frozen=True)
class Report:
    text: str
    sentences: tuple[Placed, ...]
    category: int  # of BI-RADS


def draw_report(dice: Dice) -> Report:
    style, case = dice.pick(STYLES), draw_case(dice)
    text = ""
    placed = []
    for number, (heading, sentences) in enumerate(_paragraphs(Voice(case, style, dice))):
        text += (style.separator if text else "") + heading
        for sentence in sentences:
            placed.append(Placed(sentence, len(text), number))
            text += sentence.text + " "
        text = text.removesuffix(" ")
    return Report(text, tuple(placed), case.category)


def _paragraphs(voice: Voice) -> list[tuple[str, list[Sentence]]]:
    """Each paragraph with its heading, which may be empty."""
    why, how, seen, meaning = voice.style.headings or ("", "", "", "")
    opening = [(why, history(voice)), (how, technique(voice))]
    if voice.style.technique_first:
        opening.reverse()
    first, *rest = filter(None, (PARAGRAPHS[name](voice) for name in voice.style.order))
    return [
        *opening,
        (seen, first),
        *(("", paragraph) for paragraph in rest),
        (meaning, conclusion(voice)),
    ]
