"""An office's calendars, as the conversation and the `calendar` step use them."""

import asyncio
import logging
import sqlite3
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from appliance.bookings import Booking, BookingsOf, Found, FreeTimes, Opening, Query
from appliance.config.agent import Agent
from appliance.config.calendar import DEFAULT_CALENDAR
from appliance.config.calendar_sources import Remote
from appliance.config.settings import Settings
from appliance.config.steps import Calendar
from appliance.store import bookings, clock
from appliance.store.bookings import Entry
from appliance.store.writer import Store
from appliance.tools.calendars.availability import Timetable, whole_days
from appliance.tools.calendars.clerk import Clerk
from appliance.tools.calendars.diary import Diary
from appliance.tools.calendars.mirror import Mirror
from appliance.tools.calendars.request import Request, sane
from appliance.tools.calendars.source import Source
from appliance.tools.errors import StepError

log = logging.getLogger(__name__)

LOOK_UP_S = 8  # a caller is waiting for the answer
ACT_S = 60


class Calendars:
    def __init__(self, store: Store, settings: Settings, *, scratch: bool = False) -> None:
        """With `scratch`, the built-in calendar stands in for every source."""
        self._store = store
        self._settings = settings
        self._scratch = scratch
        self._sources: dict[Remote, Source] = {}
        for rules in () if scratch else settings.calendars.values():
            for remote in filter(None, map(rules.source_of, [None, *rules.staff])):
                self._source(remote)  # now, so that no call stalls on the imports
        if settings.calendars and DEFAULT_CALENDAR not in settings.calendars:
            # What was booked before the office named its calendars belongs to the first.
            adopt = "UPDATE bookings SET calendar = ? WHERE calendar = ?"
            store.write((adopt, (next(iter(settings.calendars)), DEFAULT_CALENDAR)))

    async def look_up(self, agent: Agent, query: Query, now: datetime) -> Found:
        diary = self._diary(agent, agent.all_tools[query.tool].steps_of(Calendar)[0], now)
        try:
            async with asyncio.timeout(LOOK_UP_S):
                return await (_free(diary, query) if isinstance(query, FreeTimes) else _booked(diary, query))
        except (StepError, sqlite3.Error) as error:
            log.warning("Cannot read the calendar '%s': %s", diary.name, error)
        except TimeoutError:
            log.warning("Cannot read the calendar '%s': no answer in %g s", diary.name, LOOK_UP_S)
        return None

    async def act(
        self,
        agent: Agent,
        step: Calendar,
        args: Mapping[str, Any],
        *,
        key: str,
        call_id: str | None,
        now: datetime,
    ) -> dict[str, Any]:
        """Carries out the step, and returns its tooldata. With the same key, it is carried out once."""
        if not self._scratch and clock.read(self._store.folder).doubt:
            raise StepError("the box's clock is wrong", may_pass=True)
        clerk = Clerk(self._diary(agent, step, now), Request.of(args), key, call_id)
        try:
            async with asyncio.timeout(ACT_S):
                return await _act(clerk, step.action)
        except sqlite3.Error as error:
            raise StepError(f"cannot write to the bookings: {error}", may_pass=True) from None
        except TimeoutError:
            raise StepError(f"the calendar gave no answer in {ACT_S:g} s", may_pass=True) from None

    async def close(self) -> None:
        while self._sources:
            await self._sources.popitem()[1].close()

    def _diary(self, agent: Agent, step: Calendar, now: datetime) -> Diary:
        timetable = Timetable(step.rules, agent, self._settings.zone, int(now.timestamp()))
        mirrors = {
            staff: Mirror(
                self._store, self._source(remote), remote.identity, step.name, timetable.zone, timetable.now
            )
            for staff in [None, *step.rules.staff]
            if not self._scratch and (remote := step.rules.source_of(staff))
        }
        return Diary(self._store, step.name, timetable, mirrors)

    def _source(self, remote: Remote) -> Source:
        if remote not in self._sources:
            # Slow to import, and most offices use the built-in calendar.
            from appliance.tools.calendars.remote import connect

            self._sources[remote] = connect(remote)
        return self._sources[remote]


async def _free(diary: Diary, query: FreeTimes) -> tuple[Opening, ...]:
    moving = await diary.with_code(query.moving) if query.moving else None
    return await _openings(diary, query.first, query.last, query.service, query.staff, moving)


async def _openings(
    diary: Diary, first: date, last: date, service: str | None, staff: str | None, moving: Entry | None = None
) -> tuple[Opening, ...]:
    zone = diary.timetable.zone
    wish = diary.wish(whole_days(sane(first), sane(last), zone), service, staff, moving)
    return tuple(
        Opening(datetime.fromtimestamp(start, zone), datetime.fromtimestamp(start + wish.length, zone), whose)
        for start, whose in await diary.openings(wish)
    )


async def _booked(diary: Diary, query: BookingsOf) -> tuple[Booking, ...]:
    zone, entries = diary.timetable.zone, []
    if query.code:
        entries = [entry] if (entry := await diary.with_code(query.code)) else []
    elif query.day:
        entries = await diary.starting_in(whole_days(sane(query.day), sane(query.day), zone))
    return tuple(_booking(entry, zone) for entry in entries)


async def _act(clerk: Clerk, action: str) -> dict[str, Any]:
    request, zone = clerk.request, clerk.diary.timetable.zone
    if action == "free":
        day = request.date()
        openings = await _openings(clerk.diary, day, day, request.service, request.staff)
        times = list(dict.fromkeys(f"{opening.start:%H:%M}" for opening in openings))
        return {"day": day.isoformat(), "times": times, "service": request.service, "staff": request.staff}
    entry = await {"book": clerk.book, "move": clerk.move, "cancel": clerk.cancel}[action]()
    result = _tooldata(_booking(entry, zone))
    if action == "move" and (
        old := await clerk.diary.store.transact(lambda db: bookings.replaced_by(db, entry))
    ):
        before = _tooldata(_booking(old, zone))
        result |= {"old_day": before["day"], "old_time": before["time"]}
    return result


def _booking(entry: Entry, zone: ZoneInfo) -> Booking:
    start, end = (datetime.fromtimestamp(moment, zone) for moment in (entry.start, entry.end))
    return Booking(entry.code, start, end, entry.name, entry.phone, entry.service, entry.staff)


def _tooldata(booking: Booking) -> dict[str, Any]:
    when = {"day": booking.start.date().isoformat(), "time": f"{booking.start:%H:%M}"}
    who = {key: getattr(booking, key) for key in ("name", "phone", "service", "staff")}
    return {"code": booking.code, **when, "end": f"{booking.end:%H:%M}", **who}
