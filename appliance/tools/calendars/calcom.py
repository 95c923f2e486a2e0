"""An event type of Cal.com, API v2.

Cal.com tells which starts it takes, not what is in the way. It has no idempotency key, so each booking
carries its uid as metadata, and is looked for before it is made.
"""

import re
import time
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import msgspec

from appliance.config.calendar_sources import CalCom
from appliance.store.bookings import Entry
from appliance.tools.calendars.availability import Period
from appliance.tools.calendars.source import Event, Source, details, gone
from appliance.tools.calendars.web import MOST_PAGES, Reply, Web, too_many_pages, utc
from appliance.tools.errors import SlotTakenError, StepError

SERVICE = "Cal.com"
# Without its version, an endpoint answers in an older shape or not at all.
VERSIONS = {"event-types": "2024-06-14", "slots": "2024-09-04", "bookings": "2024-08-13"}
PAGE_SIZE = 250
EVENT_TYPE_KEPT_S = 300
MARK = "deskbell"

_DAY_S = 86_400
_TAKEN = re.compile(rb"already has booking|can't be booked at|no_available_users|meeting in the past")

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class _Paging(msgspec.Struct, rename="camel"):
    has_next_page: bool = False


class _Envelope[Data](msgspec.Struct):
    data: Data
    pagination: _Paging | None = None


class _Slot(msgspec.Struct):
    start: Moment


class _Field(msgspec.Struct):
    slug: str = ""
    required: bool = False


class _EventType(msgspec.Struct, rename="camel"):
    length_in_minutes: int
    length_in_minutes_options: list[int] | None = None
    booking_fields: list[_Field] | None = None
    seats_per_time_slot: int | None = None
    recurrence: dict[str, Any] | None = None


class _Booking(msgspec.Struct, rename="camel"):
    uid: str
    status: str
    start: Moment
    end: Moment
    metadata: dict[str, Any] | None = None
    rescheduled_to_uid: str | None = None

    @property
    def mark(self) -> str:
        return str((self.metadata or {}).get(MARK, ""))

    def event(self, uid: str) -> Event | None:
        if self.status in ("cancelled", "rejected"):
            return None
        # Not busy, because the slots on offer allow for it already.
        return Event(uid, self.uid, int(self.start.timestamp()), int(self.end.timestamp()), busy=False)


class CalComSource(Source):
    refuses_overlaps = True

    def __init__(self, settings: CalCom) -> None:
        self._settings = settings
        self._web = Web(SERVICE)
        self._known: tuple[float, _EventType] | None = None

    async def events(self, window: Period, zone: ZoneInfo) -> list[Event]:
        query = {"eventTypeId": self._settings.event_type, "status": "upcoming", "sortStart": "asc"}
        query |= {"afterStart": utc(window[0] - _DAY_S), "beforeEnd": utc(window[1] + _DAY_S)}
        listed: list[_Booking] = []
        for _ in range(MOST_PAGES):
            reply = await self._send(
                "GET", "bookings", params=query | {"take": PAGE_SIZE, "skip": len(listed)}
            )
            page = reply.json(_Envelope[list[_Booking]])
            listed += page.data
            if not (page.pagination.has_next_page if page.pagination else len(page.data) == PAGE_SIZE):
                return [event for each in listed if each.mark and (event := each.event(each.mark))]
        raise too_many_pages(SERVICE)

    async def offered(self, window: Period, length: int, moving: Entry | None) -> list[int]:
        # Slots are counted from the start of the range, so one that began at the time asked for would differ.
        query: dict[str, Any] = {"start": utc(window[0] - _DAY_S)[:10], "end": utc(window[1] + _DAY_S)[:10]}
        query |= {"eventTypeId": self._settings.event_type, **await self._length("duration", length)}
        if moving:
            query["bookingUidToReschedule"] = moving.ref
        days = (await self._send("GET", "slots", params=query)).json(_Envelope[dict[str, list[_Slot]]]).data
        return [int(slot.start.timestamp()) for slots in days.values() for slot in slots]

    async def find(self, entry: Entry, zone: ZoneInfo) -> Event | None:
        """Each rescheduling cancels a booking and makes another, to which the old one points."""
        if not (ref := entry.ref):
            return await self.listed(entry, zone)
        for _ in range(MOST_PAGES):
            reply = await self._send("GET", "bookings", ref)
            if reply.status == 404:
                return await self.listed(entry, zone)
            booking = reply.json(_Envelope[_Booking]).data
            if not (ref := booking.rescheduled_to_uid):
                return booking.event(entry.uid)
        raise StepError(f"a booking in {SERVICE} was moved more than the limit of {MOST_PAGES} times")

    async def create(self, entry: Entry, zone: ZoneInfo) -> Event:
        if earlier := await self.find(entry, zone):
            return earlier
        attendee = {"name": entry.name, "email": self._settings.email, "timeZone": zone.key}
        fields = (await self._event_type()).booking_fields or []
        # Cal.com may send texts to this number, so it gets it only if it insists.
        if entry.phone and any(each.slug == "attendeePhoneNumber" and each.required for each in fields):
            attendee["phoneNumber"] = entry.phone
        body = {
            "eventTypeId": self._settings.event_type,
            "start": utc(entry.start),
            "attendee": attendee,
            "metadata": {MARK: entry.uid},
            "bookingFieldsResponses": {"notes": "\n".join(filter(None, (entry.service, details(entry))))},
            **await self._length("lengthInMinutes", entry.end - entry.start),
        }
        return _written(await self._send("POST", "bookings", json=body), entry)

    async def move(self, old: Entry, new: Entry, zone: ZoneInfo) -> Event:
        if not (current := await self.find(old, zone)):
            raise gone()
        if current.start == new.start:
            return current
        reply = await self._send(
            "POST", "bookings", current.ref, "reschedule", json={"start": utc(new.start)}
        )
        return _written(reply, new)

    async def remove(self, entry: Entry, zone: ZoneInfo) -> None:
        if current := await self.find(entry, zone):
            reason = {"cancellationReason": MARK}  # a host has to give one
            (await self._send("POST", "bookings", current.ref, "cancel", json=reason)).checked()

    async def close(self) -> None:
        await self._web.close()

    async def _length(self, key: str, length: int) -> dict[str, int]:
        """An event type with one length refuses to be told it."""
        kind = await self._event_type()
        lengths = kind.length_in_minutes_options or [kind.length_in_minutes]
        if length // 60 not in lengths:
            allowed = " or ".join(map(str, lengths))
            self._known = None  # so that a change made in Cal.com counts at once
            raise StepError(
                f"the event type lasts {allowed} minutes, not {length // 60}; set 'duration' to match"
            )
        return {key: length // 60} if kind.length_in_minutes_options else {}

    async def _event_type(self) -> _EventType:
        if not self._known or time.monotonic() - self._known[0] > EVENT_TYPE_KEPT_S:
            reply = await self._send("GET", "event-types", str(self._settings.event_type))
            kind = reply.json(_Envelope[_EventType]).data
            if kind.seats_per_time_slot or (kind.recurrence and not kind.recurrence.get("disabled")):
                raise StepError("the event type has seats or repeats; choose one that does neither")
            self._known = time.monotonic(), kind
        return self._known[1]

    async def _send(self, method: str, *path: str, **content: Any) -> Reply:
        url = "/".join([self._settings.url.rstrip("/"), *(quote(part, safe="") for part in path)])
        key = self._settings.api_key.get_secret_value()
        headers = {"Authorization": f"Bearer {key}", "cal-api-version": VERSIONS[path[0]]}
        return await self._web.send(method, url, headers=headers, **content)


def _written(reply: Reply, entry: Entry) -> Event:
    if reply.status == 409 or (reply.status == 400 and _TAKEN.search(reply.body)):
        raise SlotTakenError(f"{SERVICE} does not take that time")
    if reply.status == 400:
        raise StepError(f"{SERVICE} refused the booking; the event type may require an answer that it lacks")
    if not (event := reply.json(_Envelope[_Booking]).data.event(entry.uid)):
        raise gone()
    return event
