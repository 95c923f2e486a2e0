"""Keeps the ledger in step with one source, in which staff move and delete bookings as they please."""

import logging
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from zoneinfo import ZoneInfo

from appliance.store import bookings
from appliance.store.bookings import Entry
from appliance.store.writer import Store
from appliance.tools.calendars.availability import Period
from appliance.tools.calendars.source import Event, Particulars, Source
from appliance.tools.errors import StepError

log = logging.getLogger(__name__)

# How long a write that was never answered keeps its time. Longer than all its tries can take.
HELD_S = 120


@dataclass(frozen=True)
class Mirror:
    store: Store
    source: Source
    identity: str
    calendar: str
    zone: ZoneInfo
    now: int

    async def sync(self, window: Period) -> list[Event]:
        """Brings the ledger up to date for the window. Returns the events that it does not account for."""
        for entry in await self.store.transact(lambda db: bookings.unsettled(db, self.identity)):
            await self.refresh(entry)
        events = await self.source.events(window, self.zone)

        def ours(db: sqlite3.Connection) -> set[Entry]:
            expected = bookings.booked(db, self.calendar, *window)
            return {*expected, *bookings.with_uids(db, self.identity, {event.uid for event in events})}

        entries = [
            entry
            for entry in await self.store.transact(ours)
            if (entry.source, entry.calendar) == (self.identity, self.calendar)
        ]
        # The listing may be older than a row, so a difference is only a reason to ask about that row.
        for entry in _differing(entries, events):
            await self.refresh(entry)
        return await self.store.transact(lambda db: self._unknown(db, events))

    async def adopt(self, window: Period, code: str | None = None) -> None:
        """Like `sync`, and enters what other boxes have booked, so that it can be moved or cancelled here."""
        for event in await self.sync(window):
            if (told := event.particulars) and told.calendar == self.calendar and code in (None, told.code):
                await self.store.transact(partial(self._enter, event=event, told=told))

    async def strangers(self, window: Period) -> list[Event]:
        """The events that the ledger does not account for. Unlike `sync`, it changes nothing."""
        events = await self.source.events(window, self.zone)
        return await self.store.transact(lambda db: self._unknown(db, events))

    async def refresh(self, entry: Entry) -> None:
        """Makes one row say what the source says."""
        if entry.state == "leftover":
            await self._remove_leftover(entry)
        else:
            event = await self.source.find(entry, self.zone)
            await self.store.transact(lambda db: self._note(db, entry, event))

    def _unknown(self, db: sqlite3.Connection, events: Sequence[Event]) -> list[Event]:
        entries = bookings.with_uids(db, self.identity, {event.uid for event in events})
        known = {(entry.uid, entry.start) for entry in entries if entry.calendar == self.calendar}
        return [event for event in events if event.busy and (event.uid, event.start) not in known]

    def _enter(self, db: sqlite3.Connection, event: Event, told: Particulars) -> None:
        is_known = db.execute(
            "SELECT 1 FROM bookings WHERE uid = ? AND source = ?", (event.uid, self.identity)
        ).fetchone()
        namesakes = bookings.with_code(db, self.calendar, told.code, self.now)
        if not is_known and all(entry.uid == event.uid for entry in namesakes):
            entry = Entry(
                key=f"adopted {event.uid} {self.identity}",
                uid=event.uid,
                source=self.identity,
                ref=event.ref,
                state="booked",
                start=event.start,
                end=event.end,
                call_id=None,
                updated=self.now,
                **asdict(told),
            )
            bookings.put(db, entry)

    def _note(self, db: sqlite3.Connection, entry: Entry, event: Event | None) -> None:
        found = {"start": event.start, "end": event.end, "ref": event.ref} if event else {}
        if event and event.particulars and entry.state == "booked":  # Another box may have moved it.
            found["staff"] = event.particulars.staff
        if entry.state != "booked":
            old = bookings.replaced_by(db, entry)
            moves_in_place = old and old.source == entry.source
            if event and (event.start == entry.start or not moves_in_place):
                bookings.confirm(db, entry.key, **found)
            elif self.now - entry.updated > HELD_S:
                bookings.amend(db, entry, state="failed")
        elif any(each.state == "pending" for each in bookings.with_uids(db, self.identity, [entry.uid])):
            return  # a move of ours is under way, and that settles where it is
        elif not event:
            bookings.amend(db, entry, state="cancelled", updated=self.now)
        elif any(getattr(entry, name) != value for name, value in found.items()):
            bookings.amend(db, entry, updated=self.now, **found)

    async def _remove_leftover(self, entry: Entry) -> None:
        try:
            await self.source.remove(entry, self.zone)
        except StepError as error:
            log.warning("A moved booking is still in its old calendar, and will be removed later: %s", error)
        else:
            await self.store.transact(lambda db: bookings.amend(db, entry, state="moved"))


def _differing(entries: Iterable[Entry], events: Sequence[Event]) -> list[Entry]:
    listed = {(event.uid, event.start, event.end) for event in events}
    staff = {event.uid: event.particulars.staff for event in events if event.particulars}
    return [
        each
        for each in entries
        if each.state == "booked"
        and ((each.uid, each.start, each.end) not in listed or staff.get(each.uid, each.staff) != each.staff)
    ]
