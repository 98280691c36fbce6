"""Patterns in which a space stands for any white space, since notes wrap lines anywhere."""

import re

_PARTS = re.compile(r"\\.|\[(?:\\.|[^\]])*\]| [?*]?")


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(_PARTS.sub(_loosened, source))


def _loosened(part: re.Match[str]) -> str:
    return {" ": r"\s+", " ?": r"\s*", " *": r"\s*"}.get(part[0]) or part[0].replace(" ", r"\s")
