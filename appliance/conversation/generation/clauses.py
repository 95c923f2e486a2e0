"""Cuts a model's stream of text into clauses that are fit to be spoken."""

import re
from collections.abc import Iterable
from typing import Literal

from appliance.language.pack import Language
from appliance.language.text import sentences, words

_CLAUSE = re.compile(r".*?[^\W\d][,;](?!\S)")
_MACHINE_TEXT = re.compile(
    r"[{}]|```|</?[A-Za-z_|]|\[\s*\"|\w\(\s*(?:\)|\"|\w+\s*=)|[a-z]_[a-z]\w*\b(?![.\w]*@)"
)
_MARKUP = (
    (re.compile(r"^\s*(?:#+|[-*+•>]|\d{1,2}[.)])\s+"), ""),
    (re.compile(r"!?\[([^\]]*)\]\([^)]*\)"), r"\1"),
    (re.compile(r"\[[^\]]*\]|(?<![\w*])\*[a-z]+s(?: [a-z]+)?\*(?!\*)"), ""),  # stage directions
    (re.compile(r"[*`~]+|(?<!\w)_+|_+(?!\w)|-{3,}|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]"), ""),
    (re.compile(r"\s*\|\s*"), " "),
)
_LIST_NUMBER = re.compile(r"\s*\d{1,2}[.)]")
# Prices, rates, phone numbers and the like. Small whole numbers and times have too many spellings to check.
_FIGURE = re.compile(r"(?<=[$€£])\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*(?= ?[%€])|\d+(?:[.,]\d+)+|\d{3,}")

Fault = Literal["cannot_do", "dont_know"]  # the phrase to say in place of the rest


class Clauses:
    def __init__(self, language: Language, tool_ids: Iterable[str], given: str) -> None:
        """`given` is all that the model was told. A figure that is not in it was made up."""
        self._known_figures = {_bare(figure) for figure in re.findall(r"\d+(?:[.,]\d+)*", given)}
        self._known_numbers = " ".join(re.findall(r"\d{7,}", given))
        self._language = language
        self._tool_ids = {tool_id.lower() for tool_id in tool_ids}
        self._line = ""  # the part of the current line that has not been given out
        self._line_is_aside = False
        self._released = 0
        self._inside_sentence = ""
        self.fault: Fault | None = None  # once there is one, nothing more is spoken

    def feed(self, text: str) -> list[str]:
        ready: list[str] = []
        *whole_lines, self._line = (self._line + text).split("\n")
        for line in whole_lines:
            ready += self._release(self._split(line))
            self._line_is_aside = False
        *done, rest = self._split(self._line) or [""]
        # Only the first sentence is cut at its commas: the others are written while it is spoken.
        if not done and (not self._released or self._inside_sentence) and (clause := _CLAUSE.match(rest)):
            done, rest = [clause[0]], rest[clause.end() :].lstrip()
        if done:
            self._line = rest + " " * self._line[-1:].isspace()
        return ready + self._release(done)

    def finish(self) -> list[str]:
        """The last clause, unless the model was cut off in it and has said something already."""
        last = self._split(self._line)
        self._line = ""
        cut_off = (
            self._released and not self._inside_sentence and last and not re.search(r"[.!?]\W*$", last[-1])
        )
        return self._release(last[:-1] if cut_off else last)

    def _split(self, line: str) -> list[str]:
        parts = sentences(line, self._language)
        if len(parts) > 1 and _LIST_NUMBER.fullmatch(parts[0]):
            return parts[1:]
        return parts

    def _release(self, clauses: list[str]) -> list[str]:
        return [spoken for clause in clauses if (spoken := self._clean(clause))]

    def _clean(self, written: str) -> str:
        patterns = self._language.patterns
        clause = written
        for pattern, replacement in _MARKUP:
            clause = pattern.sub(replacement, clause)
        clause = clause.strip()
        if label := patterns.own_label.match(clause):
            clause = clause[label.end() + 1 :].strip()
        self._line_is_aside = self._line_is_aside or bool(patterns.aside.match(clause))
        names_a_tool = clause.lower().rstrip(".") in self._tool_ids
        if _MACHINE_TEXT.search(written) or names_a_tool:
            self.fault = self.fault or "cannot_do"
        if self._line_is_aside or not words(clause):
            return ""
        if patterns.promise.search(f"{self._inside_sentence} {clause}".replace(",", "")):
            self.fault = self.fault or "cannot_do"
        if not all(map(self._was_given, _FIGURE.findall(clause))):
            self.fault = self.fault or "dont_know"
        if self.fault:
            return ""
        self._released += 1
        self._inside_sentence = clause if clause.endswith((",", ";")) else ""
        return " ".join(clause.split())

    def _was_given(self, figure: str) -> bool:
        # A phone number that was given whole may be read out in groups.
        return _bare(figure) in self._known_figures or figure in self._known_numbers


def _bare(figure: str) -> str:
    """The same for 1,200 and 1200.00."""
    return re.sub(r"[.,]00$|[.,](?=\d{3}\b)", "", figure)
