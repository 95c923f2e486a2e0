"""Where each value of a YAML text begins and ends."""

import bisect
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import yaml

from appliance.config.document import with_plain_spaces
from appliance.config.memo import Memo

_COMMENT = re.compile(r"#[^\r\n]*")
_PROPERTIES = re.compile(r"(?:[&!]\S*[ \t]*)*")


@dataclass
class Node:
    kind: Literal["scalar", "alias", "list", "mapping"]
    start: int  # with its anchor and tag
    content: int  # after them
    end: int
    anchor: str | None = None  # the one that it sets, or that an alias uses
    value: str = ""
    style: str = ""  # a scalar's quote, | or >, or a flow collection's bracket
    entries: list[Entry] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return self.kind in ("list", "mapping") and not self.style

    @property
    def is_null(self) -> bool:
        return self.kind == "scalar" and not self.style and self.value in ("", "~", "null")

    def walk(self) -> Iterator[Node]:
        yield self
        for entry in self.entries:
            yield from entry.node.walk()


@dataclass
class Entry:
    key: Node | None
    start: int  # of its key or its dash
    after: int | None  # its colon or its dash, if it has one
    node: Node

    @property
    def name(self) -> str:
        return unicodedata.normalize("NFC", self.key.value) if self.key else ""


_outlines = Memo[Node | None](room=200_000, size_of=lambda root: root.end if root else 0)


def outline(text: str) -> Node | None:
    """Of a text with no byte order mark, which `Document` accepts. None if it holds only comments."""
    return _outlines.of(text, lambda: _outline(with_plain_spaces(text)))


def _outline(text: str) -> Node | None:
    signs = (yaml.ValueToken, yaml.BlockEntryToken)
    tokens = yaml.scan(text, yaml.CBaseLoader)
    afters = [each.end_mark.index for each in tokens if isinstance(each, signs) and each.end_mark]
    events = yaml.parse(text, yaml.CBaseLoader)

    def entry(key: Node | None, event: yaml.Event, parent: Node) -> Entry:
        node = read(event)
        if not key and parent.style:
            return Entry(None, node.start, None, node)
        after = afters[bisect.bisect_right(afters, node.start) - 1] if afters else 0
        has_a_sign = not key or key.end < after <= node.start
        if node.start == node.end:  # nothing was typed, and the parser marks whatever comes next
            node.start = node.content = node.end = key.end if key and not has_a_sign else after
        return Entry(key, key.start if key else after - 1, after if has_a_sign else None, node)

    def read(event: yaml.Event) -> Node:
        start, end = _span(event)
        properties = _PROPERTIES.match(text, start, end)
        content, anchor = properties.end() if properties else start, getattr(event, "anchor", None)
        if isinstance(event, yaml.AliasEvent):
            return Node("alias", start, start, end, anchor)
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(text[start:end].rstrip(" \t\r\n"))
            return Node("scalar", start, content, end, anchor, event.value, event.style or "")
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        bracket = ("{" if is_mapping else "[") if getattr(event, "flow_style", False) else ""
        node = Node("mapping" if is_mapping else "list", start, content, end, anchor, style=bracket)
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            node.entries.append(
                entry(read(event), next(events), node) if is_mapping else entry(None, event, node)
            )
        is_closed = bracket and len(set(_span(event))) == 2  # the pair in [a: b] has no braces
        node.end = _span(event)[1] if is_closed else node.entries[-1].node.end
        return node

    documents = (read(next(events)) for event in events if isinstance(event, yaml.DocumentStartEvent))
    return next((root for root in documents if root.start < root.end), None)


def comments(text: str, root: Node | None) -> Iterator[re.Match[str]]:
    done = 0
    for node in root.walk() if root else ():
        if node.kind == "scalar":
            yield from _COMMENT.finditer(text, done, inside(text, node)[0])
            done = node.end
    yield from _COMMENT.finditer(text, done)


def inside(text: str, scalar: Node) -> tuple[int, int]:
    """Without its quotes, or the line of its | or >."""
    start, end = scalar.content, scalar.end
    if scalar.style in ("|", ">"):
        return start + len(re.split(r"[\r\n]", text[start:end], maxsplit=1)[0]), end
    return (start + 1, end - 1) if scalar.style else (start, end)


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index
