"""From callers' turns to the rows that `deskbell bench` prints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import get_args

from appliance.cli.bench.callers import Turn, Visit
from appliance.cli.bench.lines import SPECIAL
from appliance.conversation.moves import Rung

KINDS = (*get_args(Rung), *SPECIAL.values())
SLOWEST_HELD_MS = 1500  # Much longer, and callers begin to ask whether anyone is there.
MOST_LATE_PACKETS = 0.001

_RUNG_ROW = "{:<10}{:>6}{:>7}  ={:>6}{:>13}{:>9}{:>7}{:>7}{:>9}"
_LOAD_ROW = "{:>5}{:>7}{:>8}{:>8}{:>8}{:>14}  {}"
RUNG_HEADING = (
    "One call at a time: the mean gap from the caller's last word to the agent's first, in ms\n\n"
    + _RUNG_ROW.format("turn", "count", "gap", "line", "recognition", "routing", "model", "voice", "waiting")
)
LOAD_HEADING = "\nCalls at once, with routine requests: gaps in ms\n\n" + _LOAD_ROW.format(
    "calls", "turns", "missed", "median", "p95", "late packets", ""
)


@dataclass(frozen=True)
class Gap:
    """The parts add up to the gap, which is why they are means."""

    kind: str
    turns: int
    gap_ms: int
    line_ms: int  # the sound's way in and out, and the voice detector's lag
    recognition_ms: int
    routing_ms: int
    model_ms: int
    voice_ms: int
    waiting_ms: int  # to be sure that the caller has finished

    def __str__(self) -> str:
        return _RUNG_ROW.format(*vars(self).values())


@dataclass(frozen=True)
class Load:
    calls: int
    turns: int
    missed: int  # unanswered, or talked over
    median_ms: int | None
    p95_ms: int | None
    late_packets: float
    holds: bool

    def __str__(self) -> str:
        figures = self.calls, self.turns, self.missed, self.median_ms or "-", self.p95_ms or "-"
        return _LOAD_ROW.format(
            *figures, f"{self.late_packets:.2%}", "" if self.holds else "too many"
        ).rstrip()


Row = Gap | Load


def by_rung(visits: Sequence[Visit]) -> list[Row]:
    answered = [turn for visit in visits for turn in visit.turns if _is_answered(turn)]
    groups = {kind: [_parts(turn) for turn in answered if turn.kind == kind] for kind in KINDS}
    return [
        Gap(kind, len(turns), *(round(mean(part)) for part in zip(*turns, strict=True)))
        for kind, turns in groups.items()
        if turns
    ]


def under_load(visits: Sequence[Visit]) -> Load:
    turns = [turn for visit in visits for turn in visit.turns]
    gaps = sorted(turn.gap_ms or 0 for turn in turns if _is_answered(turn))
    median, p95 = (gaps[math.ceil(share * len(gaps)) - 1] if gaps else None for share in (0.5, 0.95))
    late = sum(visit.late_packets for visit in visits) / max(1, sum(visit.packets for visit in visits))
    is_quick = p95 is not None and p95 <= SLOWEST_HELD_MS
    holds = is_quick and len(gaps) == len(turns) and late < MOST_LATE_PACKETS
    return Load(len(visits), len(turns), len(turns) - len(gaps), median, p95, round(late, 5), holds)


def verdict(held: int) -> str:
    standard = f"every turn answered, 95% of them within {SLOWEST_HELD_MS / 1000:g} s, and unbroken sound"
    if not held:
        return f"\nEven one call falls short of this: {standard}. Is something else running?"
    return (
        f"\nThis box holds {held} at once, with {standard}.\nIn deskbell.yaml, that is 'max_calls: {held}'."
    )


def _is_answered(turn: Turn) -> bool:
    return turn.gap_ms is not None and turn.gap_ms > 0


def _parts(turn: Turn) -> list[int]:
    gap = turn.gap_ms or 0
    left = within_the_daemon = min(gap, turn.timings["gap_ms"])
    stages: list[int] = []
    for stage in ("tts", "model", "route", "stt"):  # What was done before the pause cost nothing.
        stages.insert(0, min(left, turn.timings.get(f"{stage}_ms", 0)))
        left -= stages[0]
    return [gap, gap - within_the_daemon, *stages, left]
