"""The log of what browsers send from Review and Label. An event comes until it has a receipt."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from doubleread.errors import DoublereadError, ProjectError
from doubleread.store import events as log
from doubleread.store.connection import Connection

Event = Mapping[str, Any]
UNKNOWN = "The page sent something unknown. Reload it."


def take_in(
    db: Connection, events: Sequence[Event], apply: Callable[[str, Event], str]
) -> dict[str, str]:
    """A receipt for each event, by its token: empty, or what its sender must be told.

    `apply` gets each new event with its token, and writes nothing if it raises. A refusal has its
    receipt too, so that it stays one.
    """
    receipts = {}
    for event in events:
        token = str(event.get("token"))
        if (outcome := log.receipt(db, token)) is None:
            try:
                outcome = apply(token, event)
            except ProjectError:  # trouble with the file is no fault of the event
                raise
            except DoublereadError as error:
                outcome = f"Not saved. {error}"
            log.add_receipt(db, token, outcome)
        receipts[token] = outcome
    return receipts
