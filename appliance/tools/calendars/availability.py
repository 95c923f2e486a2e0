"""Which times are free. Every source is judged here, by the same rules. Times are seconds since 1970."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from appliance.config.agent import Agent
from appliance.config.calendar import CalendarRules

_QUARTER_HOUR = 15

Period = tuple[int, int]  # the end is not part of it


def instant(day: date, minutes: int, zone: ZoneInfo) -> int | None:
    """None for a time that the clocks skip. Of one that they show twice, the first."""
    wall = datetime.combine(day, time(), zone) + timedelta(minutes=minutes)
    # In a gap, the offset from before the change is the smaller one.
    return int(wall.timestamp()) if wall.timestamp() <= wall.replace(fold=1).timestamp() else None


def _boundary(day: date, minutes: int, zone: ZoneInfo) -> int:
    """When the clocks first show this time or a later one."""
    while (moment := instant(day, minutes, zone)) is None:
        minutes += 1
    return moment


def whole_days(first: date, last: date, zone: ZoneInfo) -> Period:
    return _boundary(first, 0, zone), _boundary(last + timedelta(days=1), 0, zone)


def _crowded(periods: Iterable[Period], limit: int) -> list[Period]:
    """The stretches in which at least `limit` of the periods are under way, in order."""
    changes: Counter[int] = Counter()
    for start, end in periods:
        changes[start] += 1
        changes[end] -= 1
    stretches, level, since = [], 0, 0
    for moment in sorted(changes):
        before, level = level, level + changes[moment]
        if before < limit <= level:
            since = moment
        elif level < limit <= before:
            stretches.append((since, moment))
    return stretches


def _first_to_end_after(stretches: list[Period], moment: int) -> Period | None:
    index = bisect_right(stretches, moment, key=lambda stretch: stretch[1])
    return stretches[index] if index < len(stretches) else None


@dataclass(frozen=True)
class Timetable:
    rules: CalendarRules
    agent: Agent
    office_zone: ZoneInfo
    now: int

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.rules.timezone) if self.rules.timezone else self.office_zone

    def bookable(self, window: Period) -> Period:
        """The part of the window in which a booking may start. It may be empty."""
        reopens = int(self.agent.notice.until.timestamp()) if self.agent.notice else 0
        earliest = max(self.now + int(self.rules.notice.total_seconds()), reopens)
        return max(window[0], earliest), min(window[1], self.horizon)

    @property
    def horizon(self) -> int:
        last_day = datetime.fromtimestamp(self.now, self.zone).date() + self.rules.horizon
        return whole_days(last_day, last_day, self.zone)[1]

    def around(self, window: Period, length: int) -> Period:
        """Where to look for what could be in the way of a booking that starts in the window."""
        return window[0] - self._buffer, window[1] + length + self._buffer

    def free(
        self,
        staff: str | None,
        window: Period,
        length: int,
        busy: Iterable[Period],
        closed: Iterable[Period] = (),
        offered: Iterable[int] | None = None,
    ) -> Iterator[int]:
        """The starts in the window at which this person can take a booking.

        Each of `busy` takes one of the concurrent places, and each of `closed` takes them all.
        `offered` are the starts to choose from, for a source that has its own.
        """
        earliest, latest = self.bookable(window)
        shifts, starts = self._shifts(staff, earliest, latest + length)
        working = _crowded(shifts, 1)
        full = _crowded(((start, end + self._buffer) for start, end in busy), self.rules.concurrent)
        blocked = _crowded([*full, *closed], 1)
        for start in sorted(set(starts if offered is None else offered)):
            shift, obstacle = _first_to_end_after(working, start), _first_to_end_after(blocked, start)
            in_hours = shift and shift[0] <= start and start + length <= shift[1]
            clear = not obstacle or start + length + self._buffer <= obstacle[0]
            if earliest <= start < latest and in_hours and clear:
                yield start

    @property
    def _buffer(self) -> int:
        return int(self.rules.buffer.total_seconds())

    def _shifts(self, staff: str | None, since: int, until: int) -> tuple[list[Period], list[int]]:
        """The working periods around these times, and the starts that they offer."""
        own = (self.rules.staff[staff].hours if staff else None) or self.rules.hours
        week = self.rules.week_of(staff, self.agent.hours)
        zone = self.office_zone if self.agent.hours and not own else self.zone
        spacing = self.rules.spacing // timedelta(minutes=1)
        first, last = (datetime.fromtimestamp(moment, zone).date() for moment in (since, until))
        shifts: list[Period] = []
        starts: list[int | None] = []
        for ahead in range(-1, (last - first).days + 1):  # from the day before, which may run past midnight
            day = first + timedelta(ahead)
            for span in () if day in self.agent.holidays else week[day.weekday()]:
                eve = day + timedelta(days=1) in self.agent.holidays
                closes = min(span.closes, 24 * 60) if eve else span.closes
                shifts.append((_boundary(day, span.opens, zone), _boundary(day, closes, zone)))
                grid = [*range(span.opens, closes, spacing)]
                if self.rules.adds_quarter_hours:
                    grid += range(span.opens + -span.opens % _QUARTER_HOUR, closes, _QUARTER_HOUR)
                starts += (instant(day, minutes, zone) for minutes in grid)
        return shifts, [start for start in starts if start is not None]
