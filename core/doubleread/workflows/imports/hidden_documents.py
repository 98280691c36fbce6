"""New documents that the project's document filter would keep out of every figure."""

import json
from collections import Counter
from collections.abc import Sequence

from doubleread.corpus.model import Document
from doubleread.formats.parsed import excerpt
from doubleread.formats.questions import Question, either
from doubleread.store import documents
from doubleread.store.connection import Connection
from doubleread.wording import counted
from doubleread.workflows.imports.draft import Findings


def ask_about_hidden(
    db: Connection, new: Sequence[Document], given: bool | None, findings: Findings
) -> None:
    """Widening adds their values to those that are kept, or takes them from those excluded."""
    kept, excluded = (documents.field_filter(db, s) for s in (documents.KEPT, documents.EXCLUDED))
    pairs = (
        (name, document.fields.get(name, "")) for name in {*kept, *excluded} for document in new
    )
    hidden = Counter(
        (name, value)
        for name, value in sorted(pairs)
        if value not in kept.get(name, [value]) or value in excluded.get(name, ())
    )
    if not hidden:
        return
    evidence = [
        f"{counted(count, 'new document')} with "
        + (f"the {name} {excerpt(value)}" if value else f"no {name}")
        for (name, value), count in hidden.most_common()
    ]
    options = either(
        "widen_filter",
        "Widen the filter, so that documents with these values count",
        "Keep the filter: they are imported, but count in no figure",
    )
    # Whoever lets each new batch in has not thereby taken back an exclusion.
    key = "excluded values" if any(v in excluded.get(n, ()) for n, v in hidden) else "new values"
    text = "The document filter would hide new documents. Are they to count?"
    if findings.interview.ask(Question(key, text, evidence, options), given):
        wider = {n: sorted({*old, *(v for m, v in hidden if m == n)}) for n, old in kept.items()}
        fewer = {n: [v for v in old if (n, v) not in hidden] for n, old in excluded.items()}
        findings.settings[documents.KEPT] = json.dumps(wider)
        findings.settings[documents.EXCLUDED] = json.dumps({n: v for n, v in fewer.items() if v})
