"""The synthetic notes as archives laid out like the shared task's, to try the commands on."""

import io
import tarfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from doubleread.corpus.i2b2_tags import tags_in, tags_of_span
from tools.risk.corpus import Record


def write_archives(records: Sequence[Record], folder: Path) -> None:
    """A third of the patients go into each of the two training sets and the test set."""
    patients = sorted({record.document.fields["patient"] for record in records})
    names = (
        "training-RiskFactors-{}-Set1",
        "training-RiskFactors-{}-Set2",
        "testing-RiskFactors-{}",
    )
    for third, pattern in enumerate(names):
        own = [
            record for record in records if record.document.fields["patient"] in patients[third::3]
        ]
        for form in ("Gold", "Complete"):
            name = pattern.format(form)
            with tarfile.open(folder / f"{name}.tar.gz", "w:gz") as archive:
                for record in own:
                    content = as_xml(record, complete=form == "Complete")
                    member = tarfile.TarInfo(f"{name}/{record.document.id}.xml")
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))


def as_xml(record: Record, complete: bool) -> bytes:
    text, tags = record.document.text, ElementTree.Element("TAGS")
    for i, tag in enumerate(sorted(tags_in(record.highlights.labels))):
        parent = ElementTree.SubElement(tags, tag.element, {"id": f"DOC{i}", **tag.attributes})
        evidence = [span for span in record.highlights.spans if tag in tags_of_span(span)]
        places = [(span.start, span.end, span.text_in(text)) for span in evidence] or [(-1, -1, "")]
        for j, (start, end, quote) in enumerate(places if complete else ()):
            where = {"id": f"E{i}.{j}", "start": str(start), "end": str(end), "text": quote}
            ElementTree.SubElement(parent, tag.element, {**where, **tag.attributes, "comment": ""})
    ElementTree.indent(tags)
    return (
        "<?xml version='1.0' encoding='UTF-8'?>\n<root synthetic='true'>\n"
        f"<TEXT><![CDATA[{text}]]></TEXT>\n{ElementTree.tostring(tags, 'unicode')}\n</root>\n"
    ).encode()
