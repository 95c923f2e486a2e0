"""Books, moves and cancels.

A time is first held in the ledger, in the transaction that finds it free, so two callers never get one
slot. Only then is the source written to, under a uid that follows from the request's key, so that a
request which is repeated finds its own event.

Another box has another ledger, so the source is read again after the write. Of two that wrote at once, at
least the later finds the other's event, and withdraws its own.
"""

import asyncio
import contextlib
import hashlib
import random
import sqlite3
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from appliance.store import bookings
from appliance.store.bookings import Entry
from appliance.tools.calendars.availability import whole_days
from appliance.tools.calendars.diary import Diary, Wish
from appliance.tools.calendars.mirror import Mirror
from appliance.tools.calendars.request import Request
from appliance.tools.calendars.source import UnsureError, View
from appliance.tools.errors import SlotTakenError, StepError

TRIES_IN_A_RACE = 4  # Both rivals may withdraw, and the time is then free again.
LONGEST_PAUSE_S = 0.5


class _LostRaceError(SlotTakenError):
    pass


@dataclass(frozen=True)
class Clerk:
    diary: Diary
    request: Request
    key: str
    call_id: str | None

    async def book(self) -> Entry:
        return await self._already_done() or await self._place(None)

    async def move(self) -> Entry:
        return await self._already_done() or await self._place(await self._booking())

    async def cancel(self) -> Entry:
        transact, code = self.diary.store.transact, self.request.needed("code")
        entry = await self.diary.with_code(code)
        if done := await transact(lambda db: bookings.cancelled_by(db, code, self.key)):
            return done
        found = self._changeable(entry)

        def mark(db: sqlite3.Connection) -> Entry:
            """Once it is gone from the source, only the key tells a retry that the removal was its own."""
            self._check_unchanged(db, found)
            state: bookings.State = "booked" if found.source else "cancelled"
            signed = replace(found, cancel_key=self.key, cancel_call_id=self.call_id, updated=self._now)
            return bookings.put(db, replace(signed, state=state))

        marked = await transact(mark)
        if mirror := self.diary.mirror_of(marked):
            await _twice_if_unsure(lambda: mirror.source.remove(marked, mirror.zone))
            await transact(lambda db: bookings.amend(db, marked, state="cancelled"))
        return marked

    @property
    def _now(self) -> int:
        return self.diary.timetable.now

    async def _already_done(self) -> Entry | None:
        def read(db: sqlite3.Connection) -> Entry | None:
            return bookings.by_key(db, self.key)

        entry = await self.diary.store.transact(read)
        if entry and _is_open(entry) and (mirror := self.diary.mirror_of(entry)):
            await mirror.refresh(entry)
            entry = await self.diary.store.transact(read)
            await self._tidy(entry)
        if not entry or _is_open(entry):
            return None
        if entry.state != "booked":
            raise StepError("this was done before, and the booking has since been moved or cancelled")
        return entry

    async def _booking(self) -> Entry:
        return self._changeable(await self.diary.with_code(self.request.needed("code")))

    def _changeable(self, entry: Entry | None) -> Entry:
        if not entry:
            raise StepError("no booking that is still to come has that code")
        if entry.source and not self.diary.mirror_of(entry):
            raise StepError(f"the booking is kept in {entry.source}, which this step does not use")
        return entry

    def _check_unchanged(self, db: sqlite3.Connection, entry: Entry) -> None:
        rows = bookings.with_code(db, entry.calendar, entry.code, self._now)
        if [row for row in rows if row.key != self.key] != [entry]:
            raise StepError("the booking is being changed by another request", may_pass=True)

    async def _place(self, old: Entry | None) -> Entry:
        for _ in range(TRIES_IN_A_RACE - 1):
            with contextlib.suppress(_LostRaceError):
                return await self._try_to_place(old)
            await asyncio.sleep(random.uniform(0, LONGEST_PAUSE_S))
            old = old and await self._booking()
        return await self._try_to_place(old)

    async def _try_to_place(self, old: Entry | None) -> Entry:
        start = self.request.start(self.diary.timetable.zone)
        wish = self.diary.wish((start, start + 1), self.request.service, self.request.staff, old)
        views = await self.diary.views(wish)
        entry = await self.diary.store.transact(lambda db: self._hold(db, wish, views))
        if entry.state == "pending" and (mirror := self.diary.mirror_of(entry)):
            entry = await self._write(mirror, entry, wish)
        await self._tidy(entry)
        return entry

    def _hold(self, db: sqlite3.Connection, wish: Wish, views: Mapping[str, View]) -> Entry:
        earlier = bookings.by_key(db, self.key)
        if earlier and not _is_open(earlier):
            return earlier
        if wish.moving:
            self._check_unchanged(db, wish.moving)
        free = [staff for _, staff in self.diary.free(db, wish, views, earlier)]
        if earlier and earlier.state == "pending":  # its write may yet land, in that person's calendar
            free = [staff for staff in free if staff == earlier.staff]
        if not free:
            raise SlotTakenError("that time is not free")
        staff = self._choose(db, free, wish, earlier)
        mirror = self.diary.mirrors.get(staff)
        draft = earlier or self._draft(db, wish)
        source = mirror.identity if mirror else ""
        if any((row.uid, row.state) == (draft.uid, "leftover") for row in bookings.unsettled(db, source)):
            raise StepError("an old copy of the booking is still to be removed from there", may_pass=True)
        held = replace(
            draft,
            state="pending",
            start=wish.window[0],
            end=wish.window[0] + wish.length,
            staff=staff,
            source=source,
            ref=wish.moving.ref if wish.moving and wish.moving.source == source else None,
            replaces=wish.moving.id if wish.moving else None,
            updated=self._now,
        )
        entry = bookings.put(db, held)
        return entry if mirror else bookings.confirm(db, self.key)

    def _choose(
        self, db: sqlite3.Connection, free: list[str | None], wish: Wish, earlier: Entry | None
    ) -> str | None:
        """Whoever has the booking already, or else whoever has the fewest that day."""
        if (known := earlier or wish.moving) and known.staff in free:
            return known.staff
        zone = self.diary.timetable.zone
        day = datetime.fromtimestamp(wish.window[0], zone).date()
        load = Counter(
            staff for *_, staff in bookings.taken(db, self.diary.name, *whole_days(day, day, zone))
        )
        return min(free, key=lambda staff: load[staff])

    def _draft(self, db: sqlite3.Connection, wish: Wish) -> Entry:
        if old := wish.moving:
            return replace(
                old, id=None, key=self.key, call_id=self.call_id, cancel_key=None, cancel_call_id=None
            )
        request = self.request
        return Entry(
            key=self.key,
            uid=hashlib.sha256(self.key.encode()).hexdigest()[:32],  # also fit for an id of Google's
            code=bookings.new_code(db, self._now),
            calendar=self.diary.name,
            source="",
            state="pending",
            start=0,
            end=0,
            name=request.needed("name"),
            phone=request.phone,
            email=request.email,
            service=request.service,
            staff=None,
            call_id=self.call_id,
            updated=self._now,
        )

    async def _write(self, mirror: Mirror, entry: Entry, wish: Wish) -> Entry:
        source, transact = mirror.source, self.diary.store.transact
        old = wish.moving if wish.moving and wish.moving.source == entry.source else None
        try:
            if old:
                event = await _twice_if_unsure(lambda: source.move(old, entry, mirror.zone))
            else:
                event = await _twice_if_unsure(lambda: source.create(entry, mirror.zone))
        except UnsureError:
            raise  # the time stays held until the source shows what became of it
        except StepError:
            await transact(lambda db: bookings.amend(db, entry, state="failed"))
            raise
        if await self._has_a_rival(mirror, entry, wish):
            written = replace(entry, ref=event.ref)
            await _twice_if_unsure(
                lambda: source.move(written, old, mirror.zone) if old else source.remove(written, mirror.zone)
            )
            await transact(lambda db: self._withdraw(db, entry, wish.moving))
            raise _LostRaceError("that time has just been taken")
        return await transact(
            lambda db: bookings.confirm(db, self.key, ref=event.ref, start=event.start, end=event.end)
        )

    async def _has_a_rival(self, mirror: Mirror, entry: Entry, wish: Wish) -> bool:
        if mirror.source.refuses_overlaps:
            return False
        try:
            events = await mirror.strangers(self.diary.timetable.around(wish.window, wish.length))
        except StepError:
            return False  # The booking stands, and the time was free a moment ago.
        wish, views = replace(wish, staff=[entry.staff]), {mirror.identity: View(events)}
        return not await self.diary.store.transact(lambda db: self.diary.free(db, wish, views, entry))

    @staticmethod
    def _withdraw(db: sqlite3.Connection, entry: Entry, old: Entry | None) -> None:
        """Not by `amend`: another call may have seen the event meanwhile, and taken it as booked."""
        bookings.put(db, replace(entry, state="failed"))
        if old:
            bookings.put(db, old)

    async def _tidy(self, entry: Entry | None) -> None:
        """After a move to another source, takes the booking out of the one that it has left."""
        if entry and entry.replaces:
            old = await self.diary.store.transact(lambda db: bookings.replaced_by(db, entry))
            if old and old.state == "leftover" and (mirror := self.diary.mirror_of(old)):
                await mirror.refresh(old)


def _is_open(entry: Entry) -> bool:
    return entry.state in ("pending", "failed")


async def _twice_if_unsure[Result](write: Callable[[], Awaitable[Result]]) -> Result:
    try:
        return await write()
    except UnsureError as first:
        try:
            return await write()
        except StepError:
            raise first from None  # a refusal now does not show that the first try failed
