"""A language model's answer, taken out of its provider's envelope and of the words around it."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from doubleread.formats.records import Record, check_characters

# The keys that lead to the answer: those of scripts, OpenAI, Anthropic, Gemini and Ollama.
ENVELOPE = (
    *("response", "body", "result", "choices", "candidates", "message", "tool_calls", "function"),
    *("arguments", "output", "content", "parts", "completion", "generated_text", "reply", "answer"),
)
_MAY_BE_CONCEPTS = {"result", "results", "response", "function", "body"}
_REASONING = {"steps", "reasoning"}
_BLOCKS = ("text", "output_text", "thinking", "reasoning", "tool_use", "message", "function_call")
_THOUGHTS = re.compile(r"\A.*</think>", re.S)
_FENCED = re.compile(r"```[a-z]*(.*?)```", re.S | re.I)
_TAG = re.compile(r"<(/?)([^\W\d][\w-]*)((?:\s[^<>]*)?)>")
_NAMED = re.compile(r"""(?:class|type|label|category)\s*=\s*["']([^"']+)""")
_MARKUP = {"answer", "output", "response", "text", "html", "body", "div", "p", "span", "b", "i"}
_DATA = re.compile(r"""\s*+[\[{][\s\[{]*+["'\]}]""")
_CONTEXT = 100  # characters on each side of a tagged phrase


def unwrapped(value: Any) -> Any:
    """Of a reply in several parts, the last is the answer, and any others are reasoning."""
    while True:
        if isinstance(value, list) and value and all(map(_is_part, value)):
            value = value[-1]
        elif not isinstance(value, dict):
            return value
        elif _is_part(value) and (keys := [key for key in ("text", "input") if key in value]):
            value = value[keys[0]]
        elif keys := [key for key in ENVELOPE if _holds_more(key, value)]:
            value = next((value[key] for key in keys if value[key]), value[keys[0]])
        else:
            return value


def _holds_more(key: str, record: Record) -> bool:
    return isinstance(record.get(key), str | list | dict) and wraps(key, record)


def wraps(key: str, record: Record) -> bool:
    """A key that mostly wraps the answer may be a concept: {"tests": ["CRP"], "results": []}."""
    if key.lower() not in _MAY_BE_CONCEPTS:
        return True
    of_quotes = [
        name
        for name, items in record.items()
        if isinstance(items, list) and all(isinstance(item, str) for item in items)
        if name.lower() not in _REASONING
    ]
    return key not in of_quotes or len(of_quotes) == 1


def _is_part(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    only_text = "text" in value and value.keys() <= {"text", "thought", "thoughtSignature"}
    signs = {"message", "content", "function", "finish_reason", "generated_text"}
    marks = {"label", "entity", "word", "category", "concept"}
    is_part = only_text or value.get("type") in _BLOCKS or not signs.isdisjoint(value)
    return is_part and marks.isdisjoint(value)


def data_in(reply: str) -> list[Any] | Record | None:
    """Its JSON, a Python literal, or the phrases that it tags. None if it was cut short, say."""
    reply = _THOUGHTS.sub("", reply)
    reply = fenced[-1] if (fenced := _FENCED.findall(reply)) else reply
    if tagged := _tagged(reply):
        return tagged
    start = min((at for at in map(reply.find, "[{") if at >= 0), default=0)
    written = reply[start : max(map(reply.rfind, "]}")) + 1]
    with warnings.catch_warnings(action="ignore"):  # of escapes that Python does not know
        for parse in (json.loads, ast.literal_eval, _json_lines):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                data = json.loads(as_json := json.dumps(parse(written)))
                check_characters(data, as_json)
                return data if written and isinstance(data, list | dict) else None
    return None


def _json_lines(written: str) -> list[Any]:
    return [json.loads(line) for line in written.split("\n") if line.strip()]


def _tagged(reply: str) -> list[Record]:
    """The text given back with tags: <Drug>aspirin</Drug>, or <span class="Drug">aspirin</span>."""
    if _DATA.match(reply):  # JSON that quotes a tag
        return []
    text, removed = _TAG.sub("", reply), 0
    opened: list[tuple[str, str, int]] = []
    phrases = []
    for tag in _TAG.finditer(reply):
        at, removed = tag.start() - removed, removed + len(tag[0])
        if not tag[1]:
            named = _NAMED.search(tag[3])
            opened.append((tag[2], named[1] if named else tag[2], at))
        elif opened and opened[-1][0] == tag[2]:
            _, concept, start = opened.pop()
            around = {
                "before": text[max(0, start - _CONTEXT) : start],
                "after": text[at : at + _CONTEXT],
            }
            phrases.append({"text": text[start:at], "label": concept, **around})
    return [p for p in phrases if p["label"].lower() not in _MARKUP and not _DATA.match(p["text"])]
