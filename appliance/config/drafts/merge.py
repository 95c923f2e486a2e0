"""Joins two sets of changes to the same lines or values."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from rapidfuzz.distance import Indel

Side = Literal["ours", "theirs"]

_ABSENT = object()
_MOST_COMPARISONS = 10**9  # lines by lines; past it, the whole middle of a file counts as one change


class OverlapError(Exception):
    """Both sides changed the same thing, and differently."""


class Difference(NamedTuple):
    start: int
    end: int
    items: list[Any]  # what stands there instead


def differences(old: Sequence[Any], new: Sequence[Any]) -> list[Difference]:
    numbers: dict[str, int] = {}
    spelt = json.JSONEncoder(sort_keys=True).encode
    before, after = ([numbers.setdefault(spelt(item), len(numbers)) for item in each] for each in (old, new))
    head = _in_common(before, after)
    tail = _in_common(before[head:][::-1], after[head:][::-1])
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    if len(before) * len(after) > _MOST_COMPARISONS:
        return [Difference(head, head + len(before), list(new[head : head + len(after)]))]
    found, at, to = [], 0, 0
    for same in Indel.opcodes(before, after).as_matching_blocks():
        if (at, to) != (same.a, same.b):
            found.append(Difference(head + at, head + same.a, list(new[head + to : head + same.b])))
        at, to = same.a + same.size, same.b + same.size
    return found


def merge_values(base: Any, ours: Any, theirs: Any, prefer: Side | None = None) -> Any:
    if ours in (theirs, base):
        return theirs
    if theirs == base:
        return ours
    kind = type(ours)
    if kind not in (dict, list) or type(theirs) is not kind:
        return choose(ours, theirs, prefer)
    if base in (_ABSENT, None):
        base = kind()
    if type(base) is not kind:
        return choose(ours, theirs, prefer)
    if isinstance(theirs, list):
        return merge_lists(base, ours, theirs, partial(_item_by_item, prefer=prefer))
    merged = {
        key: merge_values(base.get(key, _ABSENT), ours.get(key, _ABSENT), theirs.get(key, _ABSENT), prefer)
        for key in theirs | ours
    }
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def merge_lists(
    base: list[Any], ours: list[Any], theirs: list[Any], settle: Callable[..., list[Any]]
) -> list[Any]:
    """`settle` gets the three forms of a stretch that both changed. Both keep what they add."""
    changes = [(each, side) for side, new in enumerate((theirs, ours)) for each in differences(base, new)]
    changes.sort(key=lambda change: change[0][:2], reverse=True)
    merged: list[Any] = []
    done = 0
    while changes:
        start, end, _ = changes[-1][0]
        sides: tuple[list[Difference], list[Difference]] = [], []
        while changes and (changes[-1][0].start < end or changes[-1][0][:2] == (start, end)):
            change, side = changes.pop()
            sides[side].append(change)
            end = max(end, change.end)
        their_part, our_part = (_applied(base, start, end, each) for each in sides)
        merged += base[done:start]
        if not all(sides) or our_part == their_part:
            merged += our_part if sides[1] else their_part
        elif start == end:
            merged += _both(our_part, their_part)
        else:
            merged += settle(base[start:end], our_part, their_part)
        done = end
    return merged + base[done:]


def choose(ours: Any, theirs: Any, prefer: Side | None) -> Any:
    if not prefer:
        raise OverlapError
    return ours if prefer == "ours" else theirs


def _both(ours: list[Any], theirs: list[Any]) -> list[Any]:
    shorter, longer = sorted((ours, theirs), key=len)
    return longer if shorter in (longer[: len(shorter)], longer[-len(shorter) :]) else theirs + ours


def _item_by_item(base: list[Any], ours: list[Any], theirs: list[Any], prefer: Side | None) -> Any:
    if len(base) == len(ours) == len(theirs):
        return [merge_values(*sides, prefer) for sides in zip(base, ours, theirs, strict=True)]
    return choose(ours, theirs, prefer)


def _applied(base: list[Any], start: int, end: int, changes: list[Difference]) -> list[Any]:
    result: list[Any] = []
    for change in changes:
        result += *base[start : change.start], *change.items
        start = change.end
    return result + base[start:end]


def _in_common(one: list[int], other: list[int]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
