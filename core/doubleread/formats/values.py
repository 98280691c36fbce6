"""Names, numbers and attributes, from files that may hold anything in their place."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache

from doubleread.corpus.model import Answer, Attributes
from doubleread.formats.parsed import BadRecordError, clean_name, excerpt

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T _]\d\d[-:]\d\d.*")
_NUMBER = re.compile(r"[-+]?\d{1,12}(?:\.(\d{1,18}))?(?:[eE]\+?(0?\d))?")


def as_name(value: object) -> str:
    if isinstance(value, str):
        return clean_name(value)
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    missing = value is None or (isinstance(value, float) and math.isnan(value))  # from pandas
    return "" if missing else json.dumps(value, ensure_ascii=False)


def as_coder(value: object) -> str | None:
    """A timestamp names nobody."""
    name = as_name(value)
    return name if name and not _TIMESTAMP.fullmatch(name) else None


def as_user(value: object) -> str | None:
    """A tool's account, which is often only a number."""
    name = as_name(value)
    number = whole_number(name)
    return (name or None) if number is None else f"user {number}"


def whole_number(written: str) -> int | None:
    """Spreadsheets and R also write 120 as 120.0 or 1.2E+02. But 1.23E+04 has been rounded."""
    if not (match := _NUMBER.fullmatch(written)):
        return None
    decimals, exponent = len(match[1] or ""), int(match[2] or 0)
    number = Decimal(written)
    return int(number) if number == int(number) and not 2 <= decimals < exponent else None


def as_offset(value: object) -> int:
    if type(value) is int:
        return value
    if (number := whole_number(as_name(value))) is not None:
        return number
    wrong = f"An offset is {shown(value)}, which is not a whole number."
    what = "A span lacks an offset." if value is None else wrong
    raise BadRecordError(what, "Give each span its start and end as whole numbers.")


@lru_cache(maxsize=10_000)
def concept_named(name: str) -> str:
    """Cached, so that all the spans of a concept share one string."""
    return as_concept(name)


def as_concept(value: object) -> str:
    if isinstance(value, list | dict) or not (concept := as_name(value)):
        what = f"{shown(value)} is not the name of a concept."
        raise BadRecordError(what, "Give each span one concept.")
    return concept


def as_quote(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def as_fields(values: Mapping[str, object]) -> dict[str, str]:
    return {name: written for name, value in values.items() if (written := as_name(value))}


def attributes_from(value: object) -> Attributes:
    if not isinstance(value, dict):
        raise BadRecordError("The attributes are not a JSON object.", 'Write {"name": "value"}.')
    pairs = {
        (clean_name(name), as_name(item))
        for name, values in value.items()
        for item in (values if isinstance(values, list) else [values])
    }
    return tuple(sorted(pair for pair in pairs if pair[1]))


def attributes_object(attributes: Attributes) -> dict[str, str | list[str]]:
    values: dict[str, list[str]] = {}
    for name, value in attributes:
        values.setdefault(name, []).append(value)
    return {name: listed if len(listed) > 1 else listed[0] for name, listed in values.items()}


def answers_object(answers: Iterable[Answer]) -> dict[str, str | list[str]]:
    return attributes_object(tuple((answer.question, answer.value) for answer in answers))


def shown(value: object) -> str:
    return excerpt(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def scalar(value: object) -> str:
    """A string, number or truth value as XML would spell it; anything else is empty."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""
