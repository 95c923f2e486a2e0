"""Events to and from iCalendar (RFC 5545)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from appliance.store.bookings import Entry
from appliance.tools.calendars.availability import Period
from appliance.tools.calendars.source import TITLE_JOINT, Event, Particulars, details, seconds, title
from appliance.tools.errors import StepError

# For other boxes. Who booked is read from the title and the notes, so that staff can see and delete it.
_MARKED = ("uid", "code", "calendar", "service", "staff")


def written(entry: Entry) -> bytes:
    """It has no ORGANIZER and no ATTENDEE, so a server invites nobody."""
    event = icalendar.Event()
    event.add("uid", entry.uid)
    event.add("description", details(entry))
    _place(event, entry, retitle=True)
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//deskbell//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def moved(text: bytes, ref: str, old: Entry, new: Entry) -> bytes:
    """Keeps whatever staff have added to the event."""
    with _reading(ref):
        calendar = icalendar.Calendar.from_ical(text)
        event = _main(calendar)
        event["sequence"] = icalendar.vInt(int(event.get("sequence", 0)) + 1)
        _place(event, new, retitle=old.staff != new.staff)
        return bytes(calendar.to_ical())


def booking(text: bytes, ref: str, zone: ZoneInfo) -> Event | None:
    with _reading(ref):
        return _event(_main(icalendar.Calendar.from_ical(text)), ref, zone)


def occurrences(text: bytes, ref: str, window: Period, zone: ZoneInfo) -> list[Event]:
    since, until = (datetime.fromtimestamp(moment, zone) for moment in window)
    with _reading(ref):
        calendar = icalendar.Calendar.from_ical(text)
        if any(_repeats_within_an_hour(rule) for event in calendar.events for rule in event.rrules):
            raise StepError(f"the event {ref} repeats more often than the limit of once an hour")
        found = recurring_ical_events.of(calendar).between(since - timedelta(1), until + timedelta(1))
        events = filter(
            None, (_event(each, ref, zone) for each in found if isinstance(each, icalendar.Event))
        )
        return [event for event in events if event.start < window[1] and event.end > window[0]]


def _repeats_within_an_hour(rule: icalendar.vRecur) -> bool:
    several = any(len(rule.get(part, ())) > 1 for part in ("BYMINUTE", "BYSECOND"))
    return several or rule["FREQ"][0] in ("MINUTELY", "SECONDLY")


@contextmanager
def _reading(ref: str) -> Iterator[None]:
    """An event that cannot be read is not skipped, since its time could then be given away."""
    try:
        yield
    except ValueError, TypeError, LookupError, AttributeError, OverflowError:
        raise StepError(f"the event {ref} is not valid iCalendar; mend or delete it") from None


def _main(calendar: icalendar.Calendar) -> icalendar.Event:
    return min(calendar.events, key=lambda event: "recurrence-id" in event)


def _event(event: icalendar.Event, ref: str, zone: ZoneInfo) -> Event | None:
    if str(event.get("status", "")).upper() == "CANCELLED":
        return None
    start, end = seconds(event.start, zone), seconds(event.end, zone)
    busy = end > start and str(event.get("transp", "")).upper() != "TRANSPARENT"
    all_day = not isinstance(event.start, datetime)
    return Event(str(event.get("uid", "")), ref, start, end, busy, all_day, _particulars(event))


def _particulars(event: icalendar.Event) -> Particulars | None:
    uid, code, calendar, service, staff = (
        unquote(str(event.get(f"x-deskbell-{name}", ""))) for name in _MARKED
    )
    if not (uid == event.get("uid") and code and calendar):  # A copy keeps the marks, but has its own uid.
        return None
    notes = str(event.get("description", "")).split("\n")
    phone, email = (
        next((line for line in notes if re.fullmatch(shape, line)), None) for shape in (r"\+?\d+", r"\S+@\S+")
    )
    name = str(event.get("summary", "")).partition(TITLE_JOINT)[0]
    return Particulars(code, calendar, service or None, staff or None, name, phone, email)


def _place(event: icalendar.Event, entry: Entry, *, retitle: bool) -> None:
    moments = {"dtstart": entry.start, "dtend": entry.end, "dtstamp": entry.updated}
    for name in (*moments, "duration", "last-modified"):
        event.pop(name, None)
    for name, moment in moments.items():
        event.add(name, datetime.fromtimestamp(moment, UTC))
    for name in _MARKED:
        event.pop(f"x-deskbell-{name}", None)
        if value := getattr(entry, name):
            # Servers differ over commas and backslashes in a property that they do not know.
            event.add(f"x-deskbell-{name}", quote(value))
    if retitle:
        event["summary"] = icalendar.vText(title(entry))
