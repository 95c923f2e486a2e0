"""Turns readings into cases: when a fault has lasted long enough to tell of, and when it is over.

Nothing is queued. What each recipient is owed follows from how the case stands and what they were last told,
so a late alert is as true as a prompt one. Only running time decides; the wall clock is just for the wording.
"""

import secrets
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from appliance.store.vitals import Kind, Reading

CALM_S = 300  # For so long a thing must stay well, and four times as long after each relapse.
LONGEST_CALM_S = 4 * 3600
REMEMBERED_S = 86_400  # A trouble that is back within this is a relapse.
OWED_FOR_S = 5 * 86_400  # the news of a trouble that is over
CLOCK_WAS_SET_S = 60

State = Literal["trouble", "mended"]


class Now(NamedTuple):
    wall: float
    steady: float  # on the monotonic clock


class Moment(msgspec.Struct, frozen=True):
    wall: float
    steady: float | None = None  # for as long as this process runs

    def by_the_clock(self, now: Now) -> Moment:
        """What it was by the wall clock as that is set now."""
        reckoned = self.wall if self.steady is None else now.wall - (now.steady - self.steady)
        return Moment(reckoned, self.steady) if abs(reckoned - self.wall) > CLOCK_WAS_SET_S else self


class Case(msgspec.Struct):
    """A trouble that has lasted long enough to tell of."""

    kind: Kind
    subject: str
    detail: str
    since: Moment
    until: Moment | None = None  # once it has mended
    relapses: int = 0
    told: dict[str, State] = {}  # by recipient
    is_removed: bool = False
    is_closed: bool = False  # Everyone has heard of its end, and recipients who are added later need not.
    id: str = msgspec.field(default_factory=lambda: secrets.token_hex(12))

    @property
    def state(self) -> State:
        return "mended" if self.until else "trouble"


@dataclass
class _Run:
    """What this process has seen of one thing."""

    bad_since: Moment | None = None  # until it has been calm
    well_since: Moment | None = None
    bad_s: float = 0
    well_s: float = 0
    is_bad: bool | None = None  # None while it cannot be told


class Cases:
    def __init__(self, saved: bytes = b"{}") -> None:
        """Raises msgspec.DecodeError."""
        self._cases = msgspec.json.decode(saved, type=dict[str, Case])
        self._runs: dict[str, _Run] = {}

    def saved(self) -> bytes:
        """It changes only when a case does, so it is seldom written."""
        kept = {
            key: replace(case, since=Moment(case.since.wall), until=case.until and Moment(case.until.wall))
            for key, case in self._cases.items()
        }
        return msgspec.json.encode(kept)

    @property
    def keys(self) -> set[str]:
        return {*self._cases, *self._runs}

    @property
    def troubled(self) -> set[str]:
        return {key for key, case in self._cases.items() if case.state == "trouble"}

    def note(
        self, readings: Sequence[Reading], unseen: Collection[str], now: Now, span_s: float, after_s: float
    ) -> None:
        """They stand for the last `span_s`. What has none is well, unless its key or kind is `unseen`."""
        read = {reading.key: reading for reading in readings}
        for key in self.keys | read.keys():
            run, reading = self._runs.setdefault(key, _Run()), read.get(key)
            if key in unseen or key.partition(" ")[0] in unseen:
                run.is_bad = None
            elif reading and reading.fault:
                self._is_bad(reading, run, now, span_s, after_s)
            else:
                self._is_well(key, run, now, span_s, is_read=reading is not None)
        for case in self._cases.values():
            case.since, case.until = case.since.by_the_clock(now), case.until and case.until.by_the_clock(now)

    def owed_to(self, recipient: str) -> Iterator[Case]:
        """Only what the latest reading bears out."""
        for key, case in list(self._cases.items()):
            holds = key in self._runs and self._runs[key].is_bad == (case.state == "trouble")
            if holds and not case.is_closed and case.told.get(recipient) != case.state:
                yield case

    def close_those_told(self, recipients: Collection[str]) -> None:
        for case in self._cases.values():
            if case.state == "mended" and all(case.told.get(each) == "mended" for each in recipients):
                case.is_closed = True

    def _is_bad(self, reading: Reading, run: _Run, now: Now, span_s: float, after_s: float) -> None:
        """The bad spells add up until there is a calm, so a line that keeps dropping is a trouble too."""
        run.bad_s += span_s if run.bad_since else 0
        run.bad_since = run.bad_since or Moment(*now)
        run.is_bad, run.well_since, run.well_s = True, None, 0
        case, detail = self._cases.get(reading.key), reading.fault or ""
        if case and case.state == "trouble":
            case.detail = case.detail if case.told else detail
        elif run.bad_s >= after_s:
            new = self._cases[reading.key] = Case(reading.kind, reading.subject, detail, run.bad_since)
            if case:
                new.relapses = case.relapses + 1
                # Those who never heard that it had mended have nothing new to learn.
                new.told = {each: state for each, state in case.told.items() if state == "trouble"}

    def _is_well(self, key: str, run: _Run, now: Now, span_s: float, is_read: bool) -> None:
        run.well_s += span_s if run.well_since else 0
        run.well_since, run.is_bad = run.well_since or Moment(*now), False
        case = self._cases.get(key)
        if case and case.state == "trouble":
            if run.well_s < min(CALM_S * 4**case.relapses, LONGEST_CALM_S):
                return
            case.until, case.is_removed = run.well_since, not is_read and case.kind in ("trunk", "engine")
        if run.well_s >= CALM_S:
            run.bad_since, run.bad_s = None, 0
            if not case or run.well_s > (REMEMBERED_S if case.is_closed else OWED_FOR_S):
                del self._runs[key]
                self._cases.pop(key, None)
