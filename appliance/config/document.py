"""A YAML file that remembers the line of every value, and validates into a schema.

Every scalar stays the text that was typed, so `no`, `9:00`, `+1202` and `0123` mean what the schema
says that they mean, not what YAML guesses.
"""

import marshal
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from appliance.config.files import read_text
from appliance.config.memo import Memo
from appliance.config.problems import OfficeError, Problem

LARGEST_MB = 5
DEEPEST = 30
MOST_VALUES = 500_000

Location = tuple[str | int, ...]

# YAML's own tags change nothing here. Any other is the start of a text, which YAML would drop.
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map", "timestamp")
}
_EXPECTED = {
    "string_type": 'should be text; put it in "quotes" if it holds a colon or starts with { or [',
    "list_type": "should be a list, with each item on a line that starts with '- '",
    "dict_type": "should hold 'key: value' lines",
    "model_type": "should hold 'key: value' lines",
    "bool_parsing": "should be true or false",
    "float_parsing": "should be a number, such as 1.5",
    "int_parsing": "should be a whole number",
    "too_short": "should not be empty",
    "string_too_short": "should not be blank",
}

# The values, packed so that each reader gets its own copy, and their lines.
_parsed = Memo[tuple[bytes, dict[Location, int]]](room=50_000, size_of=lambda each: len(each[1]))


class Document:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """`text` is for a file of which only the top is YAML."""
        self.path = path
        self._lines: dict[Location, int] = {(): 1}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0
        text = read_text(path, LARGEST_MB) if text is None else text
        packed, self._lines = _parsed.of(text, lambda: self._parse(text))
        self.data = marshal.loads(packed)

    def problem(self, location: Location, cause: str) -> Problem:
        written = location
        while written not in self._lines:
            written = written[:-1]
        return Problem(self.path, self._lines[written], cause, location)

    def validate[Schema: BaseModel](
        self, schema: type[Schema], context: Mapping[str, Any] | None = None
    ) -> Schema:
        return self.validate_part((), self.data, schema, context)

    def validate_part[Schema: BaseModel](
        self, at: Location, data: Any, schema: type[Schema], context: Mapping[str, Any] | None
    ) -> Schema:
        try:
            return schema.model_validate(data, context=context)
        except ValidationError as error:
            raise OfficeError(*(self._explain_value(at, each) for each in error.errors())) from None

    def _error(self, line: int, cause: str) -> OfficeError:
        return OfficeError(Problem(self.path, line, cause))

    def _parse(self, text: str) -> tuple[bytes, dict[Location, int]]:
        self._text = with_plain_spaces(text)
        try:
            return marshal.dumps(self._read(yaml.parse(self._text, yaml.CBaseLoader))), self._lines
        except yaml.MarkedYAMLError as error:
            raise OfficeError(self._explain_syntax(error)) from error
        except yaml.reader.ReaderError as error:
            line = self._text.encode().count(b"\n", 0, error.position) + 1
            raise self._error(line, "holds a control character; save it as plain UTF-8 text") from error

    def _read(self, events: Iterator[yaml.Event]) -> Any:
        data = None
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                if data is None:
                    data = self._value(next(events), events, ())
                elif self._value(next(events), events, ()) is not None:
                    raise self._error(_line(event), "'---' starts a second document; remove it")
        return {} if data is None else data

    def _value(self, event: yaml.Event, events: Iterator[yaml.Event], location: Location) -> Any:
        """The value that starts at this event, or None where nothing was typed."""
        if len(location) > DEEPEST:
            raise self._error(_line(event), f"nested deeper than the limit of {DEEPEST} levels")
        self._lines.setdefault(location, _line(event))
        self._refuse_swallowed_text(event)
        values_before = self._values
        self._values += 1
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(_line(event), 'text that starts with * needs "quotes" around it')
            value, size = self._anchors[event.anchor]
            self._values += size
        elif isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                if (member := self._value(item, events, (*location, len(value)))) is not None:
                    value.append(member)
        else:
            value = self._mapping(events, location)
        if self._values > MOST_VALUES:
            raise self._error(_line(event), f"more than the limit of {MOST_VALUES:,} values")
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self._anchors[event.anchor] = value, self._values - values_before
        return value

    def _refuse_swallowed_text(self, event: yaml.Event) -> None:
        if (tag := getattr(event, "tag", None)) and tag not in _PLAIN_TAGS:
            raise self._error(_line(event), 'text that starts with ! needs "quotes" around it')
        if isinstance(event, yaml.ScalarEvent) and event.anchor and not (event.value or event.style):
            raise self._error(_line(event), 'text that starts with & needs "quotes" around it')

    def _scalar(self, event: yaml.ScalarEvent) -> str | None:
        if event.style:
            return event.value
        end = event.end_mark.index if event.end_mark else 0
        if re.match(r" #\d", self._text[end : end + 3]):
            raise self._error(_line(event), "'#' starts a comment here; put the whole text in \"quotes\"")
        return None if event.value in ("", "~", "null") else event.value

    def _mapping(self, events: Iterator[yaml.Event], location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(key := next(events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(_line(key), 'text that starts with {{ needs "quotes" around it')
            here = (*location, key.value)
            if key.value in mapping:
                cause = f"duplicate key '{key.value}'; it is also on line {self._lines[here]}"
                raise self._error(_line(key), missing_space(key.value) or cause)
            self._lines[here] = _line(key)
            mapping[key.value] = self._value(next(events), events, here)
        merged = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return merged | mapping

    def _explain_syntax(self, error: yaml.MarkedYAMLError) -> Problem:
        lines = self._text.splitlines() or [""]
        mark = error.problem_mark
        if error.context_mark and not (error.context or "").startswith("while parsing a block"):
            mark = error.context_mark  # where the quote or bracket opened, not where the parser gave up
        line = min(mark.line if mark else 0, len(lines) - 1)
        suspects = [line, min(error.problem_mark.line if error.problem_mark else line, len(lines) - 1)]
        for suspect in suspects:
            if indent := re.match(r" *([\t\N{NO-BREAK SPACE}])", lines[suspect]):
                what = "a tab" if indent[1] == "\t" else "a non-breaking space"
                return Problem(self.path, suspect + 1, f"indented with {what}; use plain spaces")
        hint = 'check the indentation, and put text with ": " or a leading symbol in "quotes"'
        return Problem(self.path, line + 1, f"{error.problem} {error.context or ''}".strip() + f"; {hint}")

    def _explain_value(self, at: Location, error: ErrorDetails) -> Problem:
        location = (*at, *(part for part in error["loc"] if part != "[key]"))
        # What is reported of a key, such as an id that is not one, would show what follows its colon.
        is_of_the_key = error["loc"][-1:] == ("[key]",) or error["input"] is None
        if location and is_of_the_key and (cause := missing_space(str(location[-1]))):
            return self.problem(location, cause)
        if error["type"] == "missing":
            return self.problem(location, f"'{location[-1]}' is missing")
        if error["type"] == "value_error":
            return self.problem(location, str(error["ctx"]["error"]))
        key = next((part for part in reversed(location) if isinstance(part, str)), None)
        cause = _EXPECTED.get(error["type"]) or error["msg"].partition(" ")[2]
        return self.problem(location, f"{repr(key) if key else 'the file'} {cause}")


def with_plain_spaces(text: str) -> str:
    """Pasted from a page, the space after a key or a dash may be one that YAML takes for a letter."""
    if "\N{NO-BREAK SPACE}" not in text:
        return text
    return re.sub(r"(?m)^([\w -]+:| *-)\N{NO-BREAK SPACE}", r"\1 ", text)


def missing_space(key: str) -> str | None:
    """YAML reads {password:abc} as one key. What follows the colon may be a secret, so it is never shown."""
    found = re.match(r"[^\W\d][\w-]*:(?=\S)", key)
    return f"a space is missing after '{found[0]}'" if found else None


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
