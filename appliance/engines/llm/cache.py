"""Shares llama.cpp's bounded cache among jobs that take turns, and keeps their texts for the next."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol


class Sequences(Protocol):
    def truncate(self, sequence: int, length: int) -> None: ...
    def share(self, source: int, target: int, length: int) -> None: ...


@dataclass(eq=False)
class Slot:
    """One of llama.cpp's sequences, and what has been evaluated in it: `tokens`, and then `tail`."""

    number: int
    tokens: list[int] = field(default_factory=list)  # Other slots may share these.
    tail: list[int] = field(default_factory=list)  # The job's own.
    goal: list[int] | None = None  # What a job is filling `tokens` with.
    longest_tail: int = 0
    last_used: int = 0


class Cache:
    """Two slots never hold a common start twice, so its room follows from their tokens alone."""

    def __init__(self, sequences: Sequences, slots: int, capacity: int, first: int = 0) -> None:
        """It has the `slots` sequences from `first` on to itself."""
        self._sequences = sequences
        self._slots = [Slot(number) for number in range(first, first + slots)]
        self._capacity = capacity
        self._clock = 0

    def take(self, goal: list[int], longest_tail: int) -> Slot | None:
        """A slot with all its room set aside, or None until another job has given its back."""
        idle = [slot for slot in self._slots if slot.goal is None]
        busy = [slot.goal for slot in self._slots if slot.goal is not None]
        room = self._capacity - longest_tail - sum(slot.longest_tail for slot in self._slots)
        if not idle or _room_for([*busy, goal]) > room:
            return None
        self._clock += 1
        slot = self._least_missed(idle, goal)
        slot.goal, slot.longest_tail = goal, longest_tail
        self.catch_up(slot)
        while _room_for([each.goal or each.tokens for each in self._slots]) > room:
            stale = [each for each in idle if each.tokens and each is not slot]
            self._truncate(self._least_missed(stale, goal), 0)
        return slot

    def catch_up(self, slot: Slot) -> list[int]:
        """Gives the slot all that any slot has evaluated of its goal, and returns what is left to do."""
        goal = slot.goal
        assert goal is not None and not slot.tail
        best = max([slot, *self._slots], key=lambda other: common_start(other.tokens, goal))
        length = common_start(best.tokens, goal)
        if best is slot:
            self._truncate(slot, length)
        else:
            self._truncate(slot, 0)
            self._sequences.share(best.number, slot.number, length)
            slot.tokens = goal[:length]
        return goal[length:]

    def fill(self, slot: Slot, load: Callable[[], bool]) -> bool:
        """Has `load` put the slot's whole goal in its sequence. If that fails, it must leave it empty."""
        assert slot.goal is not None
        if slot.tokens != slot.goal:
            self._truncate(slot, 0)
            if not load():
                return False
            best = max(self._slots, key=lambda other: common_start(other.tokens, slot.goal or []))
            self._sequences.share(best.number, slot.number, common_start(best.tokens, slot.goal))
            slot.tokens = list(slot.goal)
        return True

    def give_back(self, slot: Slot) -> None:
        """The tail stays for the call's next turn, unless another slot holds a copy of its start."""
        whole = slot.tokens + slot.tail
        if all(common_start(other.tokens, whole) <= len(slot.tokens) for other in self._slots):
            slot.tokens = whole
        self._truncate(slot, len(slot.tokens))
        slot.tail, slot.goal, slot.longest_tail, slot.last_used = [], None, 0, self._clock

    def _least_missed(self, candidates: Sequence[Slot], goal: list[int]) -> Slot:
        """Weighs what a slot alone holds against its age, so that a long prompt outlasts many short turns."""
        ordered = sorted([*self._slots, Slot(-1, goal)], key=lambda slot: slot.tokens)
        shared = [0, *(common_start(a.tokens, b.tokens) for a, b in itertools.pairwise(ordered)), 0]
        alone = {slot: len(slot.tokens) - max(shared[n : n + 2]) for n, slot in enumerate(ordered)}
        return min(candidates, key=lambda slot: alone[slot] / (self._clock - slot.last_used))

    def _truncate(self, slot: Slot, length: int) -> None:
        self._sequences.truncate(slot.number, length)
        del slot.tokens[length:]


def _room_for(texts: Sequence[list[int]]) -> int:
    """The tokens in these texts, with common starts counted once."""
    ordered = sorted(texts)
    return sum(map(len, ordered)) - sum(map(common_start, ordered, ordered[1:], strict=False))


def common_start(first: list[int], second: list[int]) -> int:
    lengths = range(1, min(len(first), len(second)) + 1)
    return bisect.bisect(lengths, False, key=lambda length: first[:length] != second[:length])
