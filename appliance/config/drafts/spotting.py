"""Finds the passwords and keys that are written out in a file."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from appliance.config import credentials
from appliance.config.drafts import names
from appliance.config.drafts.marks import Node, comments, inside, outline
from appliance.config.drafts.splice import values_in
from appliance.config.drafts.text import BOM, decoded
from appliance.config.memo import Memo
from appliance.config.url import pieces
from appliance.errors import BadInputError

_KEY = r"[\w-]{0,40}(?:pass?wo?r?d|pwd|secret|api[_-]?key|token|authori[sz]ation|heartbeat)"
_SECRET_KEY = re.compile(_KEY, re.IGNORECASE)
_SECRET_LINE = re.compile(rf"""(?<![\w-]){_KEY}["']?[ \t]*[:=][ \t\xa0]*([^\r\n]*)""", re.IGNORECASE)
_ANY_PAIR = re.compile(r"""(?<![\w-])([\w-]+)["']?:[ \t]+(?=["']?([^\r\n]{1,500}?)["']?(?:,|\}?$| #))""")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END|\Z)", re.DOTALL)
_REFERENCE = re.compile(r"(?:\w+ )?\{\{ *secrets\.[\w-]+ *\}\}")
_QUOTED = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?=$|[ \t,}\]])""")
_WORDS = re.compile(r"\S(?:[^\r\n]*\S)?")
_CUT_OFF = re.compile(r" +#(\S+)")  # the rest of a password that holds a space and a '#'
_REQUEST_PARTS = {"url", "query", "headers", "body", "form", "input"}
_ENGINES = {"stt", "tts", "llm", "model", "phrases"}
_OWN_WORDS = {"answers", "pronounce", "directory", "parameters"}  # the keys under these are the owner's


class Spot(NamedTuple):
    start: int
    end: int
    written: str
    value: str  # without YAML's escapes
    is_a_guess: bool = False


_spots = Memo[list[Spot]](room=2000, size_of=len)


def spots(name: str, content: bytes) -> list[Spot]:
    """In order and apart, by their places in the decoded text. None spans two lines."""
    return _spots.of(content, lambda: _search(name, content), names.is_yaml(name))


def _search(name: str, content: bytes) -> list[Spot]:
    text = decoded(content)
    found = [each for key in _PRIVATE_KEY.finditer(text) for each in _line_by_line(text, *key.span(1))]
    if names.is_yaml(name):
        try:
            values_in(name, content)
        except BadInputError:
            found += _guessed(text, 0, len(text), is_broken=True)
        else:
            # The parser does not count a byte order mark, but it does an empty line.
            found += _by_their_place("\n" + text[1:] if text.startswith(BOM) else text)
    apart: list[Spot] = []
    for spot in sorted(found, key=lambda each: (each.start, -each.end)):
        if not apart or spot.start >= apart[-1].end:
            apart.append(spot)
        elif spot.end > apart[-1].end:
            apart[-1] = _stretch(text, apart[-1].start, spot.end)._replace(is_a_guess=spot.is_a_guess)
    return apart


def _by_their_place(text: str) -> Iterator[Spot]:
    if not (root := outline(text)):
        yield from _guessed(text, 0, len(text))
        return
    anchored: dict[str | None, list[Node]] = {}
    for node in root.walk():
        if node.anchor and node.kind != "alias":
            anchored.setdefault(node.anchor, []).append(node)
    followed = set()

    def search(node: Node, key: str, is_secret: bool, in_request: bool) -> Iterator[Spot]:
        if node.kind == "scalar":
            yield from _in_scalar(text, node, key, is_secret, in_request)
        elif node.kind == "alias" and (use := (node.anchor, key, is_secret, in_request)) not in followed:
            followed.add(use)
            for each in anchored.get(node.anchor, []):
                yield from search(each, key, is_secret, in_request)
        holds_a_secret = False
        for entry in node.entries:
            if not entry.key:
                yield from search(entry.node, key, is_secret, in_request)
            elif holds_a_secret and entry.after is None:  # the rest of {password: one,two}
                yield from _line_by_line(text, entry.key.start, entry.key.end)
            else:
                yield from _after_a_missing_space(text, entry.key)
                is_telling = _SECRET_KEY.fullmatch(entry.name.partition(":")[0])
                holds_a_secret = bool(is_telling) and key not in _OWN_WORDS
                holds_a_secret |= entry.name == "key" and key in _ENGINES  # another spelling of api_key
                is_a_part = in_request or entry.name in _REQUEST_PARTS
                yield from search(entry.node, entry.name, holds_a_secret and not in_request, is_a_part)

    yield from search(root, "", False, False)
    for comment in comments(text, root):
        yield from _guessed(text, *comment.span())


def _in_scalar(text: str, node: Node, key: str, is_secret: bool, in_request: bool) -> Iterator[Spot]:
    start, end = inside(text, node)
    whole = list(_line_by_line(text, start, end))
    if node.style in ("'", '"') and whole and not re.search(r"[\r\n]", text[start:end]):
        whole = [Spot(start, end, text[start:end], node.value)]
    if is_secret and not _REFERENCE.fullmatch(node.value):
        yield from [] if node.is_null else whole
        if not node.style and (rest := _CUT_OFF.match(text, end)):
            yield _stretch(text, *rest.span(1))._replace(is_a_guess=True)
    elif in_request or "://" in node.value:
        for credential in _credentials(node.value, key if in_request else ""):
            yield from list(_each(text, credential, start, end)) or whole
    yield from _after_a_missing_space(text, node)


def _after_a_missing_space(text: str, node: Node) -> Iterator[Spot]:
    found = None if node.style else _SECRET_LINE.match(text, node.content, node.end)
    return _line_by_line(text, found.start(1), node.end) if found else iter(())


def _guessed(text: str, start: int, end: int, is_broken: bool = False) -> Iterator[Spot]:
    """For comments, and for a file whose mistake hides its structure."""
    found = [
        spot for line in _SECRET_LINE.finditer(text, start, end) for spot in _after_its_key(text, line, end)
    ]
    for line in _WORDS.finditer(text, start, end):
        # Only a header's name tells enough in a comment, where most words are prose.
        pairs = (pair for pair in _ANY_PAIR.findall(line[0]) if is_broken or "-" in pair[0])
        named = (each for key, value in pairs for each in credentials.typed_in(value, key))
        for suspect in {*named, *_credentials(line[0], "")}:
            found += _each(text, suspect, *line.span())
    return (spot._replace(is_a_guess=True) for spot in found)


def _after_its_key(text: str, line: re.Match[str], end: int) -> Iterator[Spot]:
    if alias := re.fullmatch(r"\*([\w-]+) *", line[1]):
        for anchored in re.finditer(rf"&{alias[1]} +([^\r\n]*)", text):
            yield from _one_value(text, *anchored.span(1))
    if not re.fullmatch(r"[|>]?[+-]?[ \t]*(?:# .*)?", line[1]):
        yield from _one_value(text, *line.span(1))
        return
    column = line.start() - text.rfind("\n", 0, line.start()) - 1
    below = re.compile(rf"(?:[\r\n]+(?: {{{column}}}- | {{{column + 1}}})[^\r\n]*)*")
    if lines := below.match(text, line.end(), end):
        for each in re.compile(r"[\r\n] *(?:- +)?([^\r\n]*)").finditer(text, *lines.span()):
            yield from _one_value(text, *each.span(1))


def _one_value(text: str, start: int, end: int) -> Iterator[Spot]:
    if not (quoted := _QUOTED.match(text, start, end)):
        written = text[start:end].partition(" # ")[0].rstrip()
        yield from [] if _REFERENCE.fullmatch(written) else _line_by_line(text, start, start + len(written))
        return
    value = written = quoted[0][1:-1]
    with contextlib.suppress(yaml.YAMLError, UnicodeError):
        value = yaml.load(quoted[0], yaml.CBaseLoader)
    if written and not _REFERENCE.fullmatch(value):
        yield Spot(start + 1, quoted.end() - 1, written, value)
    if rest := _SECRET_LINE.search(text, quoted.end(), end):  # between the same braces
        yield from _line_by_line(text, *rest.span(1))


def _credentials(value: str, key: str) -> set[str]:
    return {*credentials.typed_in(value, key), *credentials.random_runs(" ".join(pieces(value)[::2]))}


def _each(text: str, credential: str, start: int, end: int) -> Iterator[Spot]:
    for found in re.compile(re.escape(credential)).finditer(text, start, end):
        yield from _line_by_line(text, *found.span())


def _line_by_line(text: str, start: int, end: int) -> Iterator[Spot]:
    """So that every line keeps its number."""
    return (_stretch(text, *line.span()) for line in _WORDS.finditer(text, start, end))


def _stretch(text: str, start: int, end: int) -> Spot:
    return Spot(start, end, text[start:end], text[start:end])
