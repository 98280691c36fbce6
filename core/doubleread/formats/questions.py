"""What an import asks instead of guessing, and where the answers come from."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from doubleread.errors import SHOWN_PROBLEMS, SourceError

# The command line's options, where they are not spelled as the library's keywords are.
_DENIALS = {
    "all_read": "only-marked",
    "keep_unsure": "drop-unsure",
    "keep_unfinished": "drop-unfinished",
    "merge_repeats": "last-answer",
    "match_by_text": "match-by-id",
    "widen_filter": "keep-filter",
    "one_coder": "separate-coders",
}
_SINGULARS = {"rename_coders": "rename-coder", "new_coders": "new-coder", "columns": "column"}


@dataclass(frozen=True)
class Option:
    value: object  # what the project remembers of it
    label: str
    choices: Mapping[str, Any]  # the keywords of `Project.import_files` that give this answer

    @property
    def arguments(self) -> list[str]:
        """The same on the command line."""
        arguments = []
        for keyword, value in self.choices.items():
            name = _DENIALS[keyword] if value is False else _SINGULARS.get(keyword, keyword)
            option = "--" + name.replace("_", "-")
            if isinstance(value, Mapping):
                value = [f"{old}={new}" for old, new in value.items()]
            if isinstance(value, bool):
                arguments.append(option)
            else:
                for given in [value] if isinstance(value, str) else value:
                    arguments += [option, given]
        return arguments


@dataclass(frozen=True)
class Question:
    key: str  # the same whenever this question comes up
    text: str
    evidence: Sequence[str]
    options: Sequence[Option]
    otherwise: str = ""  # what to do if no option is right
    about: Sequence[str] = ()  # the coders for whom the answer is remembered; else for all
    open_ended: bool = False  # an answer may be none of the options

    @property
    def keys(self) -> list[str]:
        return [f"{self.key} of {coder}" for coder in self.about] or [self.key]

    def __str__(self) -> str:
        more = len(self.evidence) - SHOWN_PROBLEMS
        evidence = [*self.evidence[:SHOWN_PROBLEMS], *([f"… and {more:,} more."] * (more > 0))]
        typed = [" ".join(map(_quoted, option.arguments)) for option in self.options]
        width = max(map(len, typed), default=0)
        options = (f"  {a:{width}}  {o.label}" for a, o in zip(typed, self.options, strict=True))
        lines = [*evidence, *(["Answer with one of:"] if typed else []), *options, self.otherwise]
        return "\n  ".join([self.text, *filter(None, lines)])


def either(keyword: str, yes: str, no: str) -> list[Option]:
    """The options of a choice that is true or false."""
    return [Option(True, yes, {keyword: True}), Option(False, no, {keyword: False})]


@dataclass(frozen=True)
class Asked:
    question: Question
    answer: Any  # None while it is open
    remembered: bool = False

    def __str__(self) -> str:
        labels = (o.label for o in self.question.options if o.value == self.answer)
        when = "Answered in an earlier import" if self.remembered else "Answered"
        return f"{self.question.text} {when}: {next(labels, self.answer)}"


class QuestionError(SourceError):
    """The files leave open something that could change a result. Nothing was written."""

    def __init__(self, *questions: Question) -> None:
        super().__init__()
        self.args = self.questions = questions

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.questions))


@dataclass
class Interview:
    """The questions of one import.

    A remembered answer applies where the same doubt comes up again. Files that leave nothing open
    are read as they are, whatever was said of others.
    """

    remembered: Mapping[str, Any] = field(default_factory=dict)
    asked: dict[str, Asked] = field(default_factory=dict)
    settled: dict[str, Any] = field(default_factory=dict)  # by the files, for later ones to follow

    def ask(self, question: Question, given: Any) -> Any:
        """The answer that the user gives now, or else the remembered one, or else None."""
        earlier, *others = (self.remembered.get(key) for key in question.keys)
        offered = question.open_ended or any(o.value == earlier for o in question.options)
        if not offered or any(other != earlier for other in others):
            earlier = None
        answer = earlier if given is None else given
        self.asked.setdefault(question.key, Asked(question, answer, given is None))
        return answer

    def ask_if(self, matters: bool, question: Question, given: Any) -> Any:
        """A doubt that does not matter is never left open, but an earlier answer holds for it."""
        return self.ask(question, given) if matters or question.key in self.remembered else given

    @property
    def open(self) -> list[Question]:
        return [asked.question for asked in self.asked.values() if asked.answer is None]

    def require_answers(self) -> None:
        if self.open:
            raise QuestionError(*self.open)

    def to_remember(self) -> dict[str, Any]:
        answers = {
            key: asked.answer for asked in self.asked.values() for key in asked.question.keys
        }
        return {**self.remembered, **self.settled, **answers}


def _quoted(argument: str) -> str:
    quoted = shlex.quote(argument)
    return f'"{argument}"' if os.name == "nt" and quoted != argument else quoted
