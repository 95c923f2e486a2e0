"""Joins two changed copies of one file."""

import contextlib
from collections import Counter
from functools import partial
from hashlib import sha256

from appliance.config.drafts import names
from appliance.config.drafts.marks import comments, outline
from appliance.config.drafts.merge import Side, choose, merge_lists, merge_values
from appliance.config.drafts.splice import splice, values_in
from appliance.config.drafts.text import BOM, plain, saved_like
from appliance.config.memo import Memo
from appliance.errors import BadInputError

# Every page asks what the draft has changed.
_joined = Memo[bytes](room=500_000, size_of=len)


def reconcile(
    name: str, base: bytes | None, ours: bytes | None, theirs: bytes | None, prefer: Side | None = None
) -> bytes | None:
    """None stands for no file. Raises OverlapError, unless one side is preferred where they overlap."""
    if ours in (theirs, base):
        return theirs
    if theirs == base:
        return ours
    # Two new files of one name have nothing to do with each other, unless they are lists of secrets.
    if ours is not None and theirs is not None and (base is not None or name == names.SECRETS):
        with contextlib.suppress(UnicodeError):
            if names.is_yaml(name):
                join = partial(_by_value, name, base or b"", ours, theirs, prefer)
                return _joined.of(ours, join, sha256(base or b"").digest(), sha256(theirs).digest(), prefer)
            if names.is_text(name):
                return _by_line(base or b"", ours, theirs, prefer)
    chosen: bytes | None = choose(ours, theirs, prefer)
    return chosen


def _by_line(base: bytes, ours: bytes, theirs: bytes, prefer: Side | None) -> bytes:
    old, our_lines, their_lines = (plain(each.decode()).split("\n") for each in (base, ours, theirs))
    merged = merge_lists(old, our_lines, their_lines, lambda _, one, other: choose(one, other, prefer))
    return saved_like(theirs.decode(), "\n".join(merged)).encode()


def _by_value(name: str, base: bytes, ours: bytes, theirs: bytes, prefer: Side | None) -> bytes:
    """Lines that join cleanly may still mean something that neither side wrote, so the values decide."""
    try:
        sides = [values_in(name, each) for each in (base, ours, theirs)]
    except BadInputError:
        return _by_line(base, ours, theirs, prefer)
    wanted = merge_values(sides[0], sides[1], sides[2], prefer)
    written = _new_comments(base, ours) | _new_comments(base, theirs)
    by_line = _by_line(base, ours, theirs, prefer or "ours"), _by_line(base, ours, theirs, "theirs")
    for start in (*by_line, theirs, ours):
        with contextlib.suppress(BadInputError):
            merged = splice(name, start, wanted)
            if prefer or not written or written <= _comments(merged):
                return merged
    chosen: bytes = choose(ours, theirs, prefer)
    return chosen


def _new_comments(before: bytes, after: bytes) -> Counter[str]:
    """Telling a comment from a text takes a parse, which most changes can do without."""
    old, new = (Counter(line for line in each.splitlines() if b"#" in line) for each in (before, after))
    return _comments(after) - _comments(before) if new - old else Counter()


def _comments(content: bytes) -> Counter[str]:
    text = content.decode().removeprefix(BOM)
    return Counter(comment[0] for comment in comments(text, outline(text)))
