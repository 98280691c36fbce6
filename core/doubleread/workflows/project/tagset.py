"""What the coders have used besides concepts and questions: attributes' values, and relations."""

from collections import defaultdict
from pathlib import Path

from doubleread.store import catalogue, connection, readings
from doubleread.store.connection import Connection
from doubleread.workflows.cache import figures, inputs
from doubleread.workflows.project.questions import questions_of

MOST_VALUES = 40  # of one attribute


def attribute_values(db: Connection) -> dict[str, dict[str, list[str]]]:
    """By concept and attribute: its commonest values."""

    def gathered() -> dict[str, dict[str, list[str]]]:
        names = catalogue.concept_names(db)
        values: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for concept, attribute, value in readings.attributes_by_use(db):
            if concept in names:
                own = values[names[concept]][attribute]
                if len(own) < MOST_VALUES and value not in own:
                    own.append(value)
        return {c: {a: sorted(own[a]) for a in sorted(own)} for c, own in values.items()}

    return figures.noted(db, "attribute values", [inputs.coders], gathered)


def relation_types(db: Connection) -> list[str]:
    """With the roles of events' arguments."""

    def gathered() -> list[str]:
        coders = (layer for layer in catalogue.layers(db).values() if layer.kind == "coder")
        linked = (readings.load(db, readings.linked(db, layer.pk).values()) for layer in coders)
        return sorted({link.type for own in linked for read in own.values() for link in read.links})

    return figures.noted(db, "relation types", [inputs.coders], gathered)


def topics(path: Path) -> list[str]:
    """The questions, and then the types of relation."""
    with connection.reading(path) as db:
        return list(dict.fromkeys([*questions_of(db), *relation_types(db)]))
