"""What becomes of an answer where another already stands."""

from collections.abc import Sequence

from doubleread.corpus.decisions import Action, Decision, Status
from doubleread.corpus.model import Span
from doubleread.errors import DoublereadError


def status_of(
    action: Action, spans: tuple[Span, ...], standing: Sequence[Decision], seen: int | None
) -> Status:
    """`standing` is the decision in force and those under it that it clashes or agrees with.

    `seen` is the decision that was in force on the reviewer's screen.
    """
    wanted: Status = "flagged" if action.kind == "flag" else "settled"
    if not standing or not standing[0].action.by_person:
        return wanted
    latest = standing[0]
    same_tab = bool(action.client) and all(one.action.client == action.client for one in standing)
    aware = seen == latest.pk or same_tab
    if latest.status == "clash":
        others = [one for one in standing if one.action.reviewer != action.reviewer]
        is_party = 0 < len(others) < len(standing)
        concedes = all(one.spans == spans for one in others) and wanted == "settled"
        if aware and is_party and not concedes:
            raise DoublereadError(
                "You are a party to this clash, so a third person must settle it."
            )
        return wanted if aware else "clash"
    agrees = (latest.status, latest.spans) == (wanted, spans)
    return wanted if aware or agrees else "clash"
