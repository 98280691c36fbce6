"""What becomes of spans that do not fit their text."""

from collections.abc import Callable, Mapping, Sequence

from doubleread.corpus.model import Span, SpanChange
from doubleread.formats import losses
from doubleread.formats.copies import Copy, WrongSpan, annotations_in
from doubleread.formats.links import followed
from doubleread.formats.losses import Loss
from doubleread.formats.questions import Option, Question
from doubleread.values import replace
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.tallies import is_large


def settle_wrong_spans(
    work: Mapping[str, Work], choices: Choices, wanted: Callable[[str], bool], findings: Findings
) -> dict[str, list[WrongSpan]]:
    """Returns them under a heading that says their fate. `wanted` is asked of a concept."""
    wrong = [s for w in work.values() for c in w.copies for s in c.wrong if wanted(s.concept)]
    given = "keep" if choices.keep_bad_spans else "skip" if choices.skip_bad_spans else None
    # What was said of a few spans does not hold for much of a coder's work.
    many = [name for name, layer in work.items() if _is_much_wrong(layer.copies)]
    answer = findings.interview.ask(_about_wrong(wrong, many), given) if wrong else None
    keeping = answer == "keep"
    for layer in work.values():
        for i, copy in enumerate(layer.copies):
            if copy.wrong and copy.reading:
                kept = [s.at_offsets for s in copy.wrong if s.at_offsets and keeping]
                layer.losses += [
                    Loss(losses.WRONG if wanted(span.concept) else losses.CHOSEN, span.place)
                    for span in copy.wrong
                    if not (span.at_offsets and keeping)
                ]
                spans = tuple(sorted([*copy.reading.spans, *kept]))
                reading = followed(
                    replace(copy.reading, spans=spans),
                    _only(spans),
                    copy.place,
                    layer.losses,
                    findings.notices,
                )
                layer.copies[i] = replace(copy, reading=reading, wrong=())
    return {
        "Misquoted spans that are kept": [s for s in wrong if s.at_offsets and keeping],
        "Wrong spans that are left out": [s for s in wrong if not (s.at_offsets and keeping)],
    }


def _only(spans: Sequence[Span]) -> SpanChange:
    present = {span.bare for span in spans}
    return lambda span: span if span.bare in present else None


def _is_much_wrong(copies: Sequence[Copy]) -> bool:
    wrong = sum(len(copy.wrong) for copy in copies)
    return wrong > 0 and is_large(wrong, annotations_in(copies) - wrong)


def _about_wrong(wrong: Sequence[WrongSpan], many: Sequence[str]) -> Question:
    options = [Option("skip", "Leave them out, and import the rest", {"skip_bad_spans": True})]
    if inside := sum(span.at_offsets is not None for span in wrong):
        rest = "" if inside == len(wrong) else ", and leave out those that mark nothing"
        options.append(
            Option("keep", f"Keep them at their offsets{rest}", {"keep_bad_spans": True})
        )
    return Question(
        "wrong spans",
        "What is to become of the spans that do not fit their text?",
        [f"{span.place}: {span.what}" for span in wrong],
        options,
        "Otherwise stop here, and correct the files.",
        about=many,
    )
