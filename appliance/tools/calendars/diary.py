"""One calendar at one moment: its rules, the ledger and its sources, read together."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Iterable, Mapping
from dataclasses import dataclass

from appliance.store import bookings
from appliance.store.bookings import Entry
from appliance.store.writer import Store
from appliance.tools.calendars.availability import Period, Timetable
from appliance.tools.calendars.mirror import Mirror
from appliance.tools.calendars.source import View
from appliance.tools.errors import StepError


@dataclass(frozen=True)
class Wish:
    window: Period  # in which it may start
    length: int
    staff: list[str | None]  # any of whom will do; [None] where the calendar has no staff
    moving: Entry | None = None


@dataclass(frozen=True)
class Diary:
    store: Store
    name: str
    timetable: Timetable
    mirrors: Mapping[str | None, Mirror]  # by member of staff; none for those on the built-in calendar

    def wish(
        self, window: Period, service: str | None, staff: str | None, moving: Entry | None = None
    ) -> Wish:
        rules = self.timetable.rules
        if moving:
            service = moving.service
        elif service and rules.services and service not in rules.services:
            raise StepError(f"the calendar '{self.name}' has no such service")
        if staff and rules.staff and staff not in rules.staff:
            raise StepError(f"the calendar '{self.name}' has no such member of staff")
        able = [name for name in rules.staff_for(service) if staff in (None, name)]
        length = moving.end - moving.start if moving else int(rules.length_of(service).total_seconds())
        return Wish(self.timetable.bookable(window), length, [*able] if rules.staff else [None], moving)

    def mirror_of(self, entry: Entry) -> Mirror | None:
        return next((mirror for mirror in self.mirrors.values() if mirror.identity == entry.source), None)

    async def views(self, wish: Wish) -> dict[str, View]:
        """What each source has to say about the wish, by its identity."""

        async def view(mirror: Mirror) -> tuple[str, View]:
            events = await mirror.sync(self.timetable.around(wish.window, wish.length))
            moving = wish.moving if wish.moving and wish.moving.source == mirror.identity else None
            return mirror.identity, View(
                events, await mirror.source.offered(wish.window, wish.length, moving)
            )

        asked = self._mirrors_of(wish.staff) if wish.window[0] < wish.window[1] else []
        return dict(await _all(map(view, asked)))

    def free(
        self, db: sqlite3.Connection, wish: Wish, views: Mapping[str, View], held: Entry | None = None
    ) -> list[tuple[int, str | None]]:
        """Each start with each member of staff who is free then. `held` is the asker's own hold."""
        if wish.window[0] >= wish.window[1]:
            return []
        own = filter(None, (wish.moving, held))
        taken = bookings.taken(db, self.name, *self.timetable.around(wish.window, wish.length), besides=own)
        openings: list[tuple[int, str | None]] = []
        for staff in wish.staff:
            view = views[self.mirrors[staff].identity] if staff in self.mirrors else View()
            # A booking from before the calendar had staff could be anyone's.
            busy = [(start, end) for start, end, whose in taken if not staff or whose in (staff, None)]
            busy += [(event.start, event.end) for event in view.events if not event.all_day]
            closed = [(event.start, event.end) for event in view.events if event.all_day]
            starts = self.timetable.free(staff, wish.window, wish.length, busy, closed, view.offered)
            openings += ((start, staff) for start in starts)
        return sorted(openings, key=lambda opening: opening[0])

    async def openings(self, wish: Wish) -> list[tuple[int, str | None]]:
        views = await self.views(wish)
        return await self.store.transact(lambda db: self.free(db, wish, views))

    async def with_code(self, code: str) -> Entry | None:
        """The booking, where its source now has it, if it is still to come."""
        now = self.timetable.now

        def read(db: sqlite3.Connection) -> list[Entry]:
            return bookings.with_code(db, self.name, code, now)

        for state in ("pending", "booked"):
            for entry in await self.store.transact(read):
                if entry.state == state and (mirror := self.mirror_of(entry)):
                    await mirror.refresh(entry)
        if not await self.store.transact(read):
            sharing = [mirror for mirror in self._mirrors_of(self.mirrors) if mirror.source.tells_particulars]
            await _all(mirror.adopt((now, self.timetable.horizon), code) for mirror in sharing)
        entries = await self.store.transact(read)
        return next((entry for entry in entries if entry.state == "booked" and entry.start >= now), None)

    async def starting_in(self, window: Period) -> list[Entry]:
        since, until = max(window[0], self.timetable.now), window[1]
        if since >= until:
            return []
        await _all(mirror.adopt((since, until)) for mirror in self._mirrors_of(self.mirrors))
        entries = await self.store.transact(lambda db: bookings.booked(db, self.name, since, until))
        return [entry for entry in entries if entry.start >= since]

    def _mirrors_of(self, staff: Iterable[str | None]) -> list[Mirror]:
        mirrors = filter(None, map(self.mirrors.get, staff))
        return list({mirror.identity: mirror for mirror in mirrors}.values())


async def _all[Result](jobs: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like gather, but leaves nothing running when one fails."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
