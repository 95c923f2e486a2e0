"""Bookings as iCalendar (RFC 5545)."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from flask import Blueprint, Response, abort
from icalendar import Calendar, vDuration, vText
from icalendar.parser import Contentline, Contentlines

from appliance.admin.box import box
from appliance.admin.door.roles import open_to
from appliance.store import bookings, feeds
from appliance.store.feeds import Feed

REFRESH = timedelta(minutes=15)
PAST_SHOWN = timedelta(days=30)

# iCalendar's text has no place for controls, and some calendar apps show it as HTML.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029<>\\]")


blueprint = Blueprint("feeds", __name__)


@blueprint.get("/feeds/<token>.ics")
@open_to("anyone")
def calendar_feed(token: str) -> Response:
    """A token works only while its feed is offered, so someone who leaves the staff loses theirs."""
    feed = feeds.find(box.data, token)
    if not feed or feed not in feeds.feeds_of(box.office):
        abort(404)
    booked = bookings.upcoming(box.db, datetime.now(UTC) - PAST_SHOWN, feed.calendar, feed.staff)
    return Response(as_icalendar(feed, booked), mimetype="text/calendar")


def as_icalendar(feed: Feed, booked: Iterable[Mapping[str, Any]]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//deskbell//feed//EN")
    calendar.add("version", "2.0")
    for standard_or_older in ("name", "x-wr-calname"):
        calendar.add(standard_or_older, _joined(", ", feed.staff, feed.calendar))
    calendar.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
    *head, end = (line for line in calendar.content_lines() if line)
    events = (Contentline(line) for booking in booked for line in _event(booking))  # type: ignore[no-untyped-call]
    return bytes(Contentlines([*head, *events, end]).to_ical())  # type: ignore[no-untyped-call]


def _event(booking: Mapping[str, Any]) -> list[str]:
    """As lines, since icalendar's components take seconds for the thousands that a busy office has."""
    start, end, updated = (_moment(booking[key]) for key in ("start", "end", "updated"))
    code = f"#{booking['code']}"
    return [
        "BEGIN:VEVENT",
        "SUMMARY:" + _text(", ", booking["name"], booking["service"], booking["staff"]),
        f"DTSTART:{start}",
        f"DTEND:{end}",
        f"DTSTAMP:{updated}",
        "UID:" + _text("", booking["uid"]),
        "DESCRIPTION:" + _text("\n", booking["phone"], booking["email"], code),
        f"LAST-MODIFIED:{updated}",
        "END:VEVENT",
    ]


def _moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(separator: str, *texts: str | None) -> str:
    return vText(_joined(separator, *texts)).to_ical().decode()


def _joined(separator: str, *texts: str | None) -> str:
    return separator.join(_UNSAFE.sub(" ", text) for text in texts if text)
