"""Availability against a plain minute-by-minute reading of the rules, and callers' text as data."""

import asyncio
import html
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from appliance.config.agent import Agent
from appliance.config.calendar import CalendarRules
from appliance.config.hours import clock
from appliance.tools.calendars.availability import Timetable, whole_days
from appliance.tools.calendars.request import one_line
from tests.calendars.office import opened

AGENT = Agent()
# Changes at 02:00, at midnight and by half an hour, each in both directions; and a day without one.
DAYS = [
    ("America/New_York", date(2027, 3, 14)),
    ("America/New_York", date(2027, 11, 7)),
    ("America/Santiago", date(2027, 9, 5)),
    ("America/Santiago", date(2027, 4, 3)),
    ("Australia/Lord_Howe", date(2027, 10, 3)),
    ("Australia/Lord_Howe", date(2027, 4, 4)),
    ("Asia/Kathmandu", date(2027, 6, 1)),
]
TICK = 300


def ticks(least, most):
    return st.integers(least, most).map(lambda count: count * TICK)


@settings(max_examples=200)
@given(
    place=st.sampled_from(DAYS),
    opens=st.integers(0, 8).map(lambda halves: halves * 30),
    closes=st.integers(9, 44).map(lambda halves: halves * 30),
    length=ticks(1, 24),
    every=ticks(1, 12),
    buffer=ticks(0, 6),
    notice=ticks(0, 60),
    concurrent=st.integers(1, 3),
    others=st.lists(st.tuples(ticks(-12, 120), ticks(1, 30)), max_size=12),
)
def test_exactly_the_times_that_fit_are_free(
    place, opens, closes, length, every, buffer, notice, concurrent, others
):
    assume(length // 60 <= closes - opens)  # or else `check` refuses the calendar
    zone, day = ZoneInfo(place[0]), place[1]
    window = whole_days(day, day, zone)
    minutes = {"duration": length // 60, "every": every // 60, "buffer": buffer // 60, "notice": notice // 60}
    hours = {"daily": f"{clock(opens)}-{clock(closes)}"}
    rules = CalendarRules.model_validate(minutes | {"hours": hours, "concurrent": concurrent})
    now = window[0] - 3600
    busy = [(window[0] + offset, window[0] + offset + lasts) for offset, lasts in others]

    def shown(moment):
        local = datetime.fromtimestamp(moment, zone)
        return (local.date() - day).days * 1440 + local.hour * 60 + local.minute

    def fits(start):
        on_grid = shown(start) >= opens and (shown(start) - opens) % (every // 60) == 0
        return (
            on_grid
            and not datetime.fromtimestamp(start, zone).fold
            and start >= now + notice
            and all(shown(moment) < closes for moment in range(start, start + length, TICK))
            and all(
                sum(since <= moment < until + buffer for since, until in busy) < concurrent
                for moment in range(start, start + length + buffer, TICK)
            )
        )

    free = Timetable(rules, AGENT, zone, now).free(None, window, length, busy)
    assert list(free) == [start for start in range(*window, TICK) if fits(start)]


SYNTAX = [
    "\r\n",
    "\n ",
    "\\",
    "\\n",
    "\\N",
    ";",
    ",",
    ":",
    '"',
    '","attendees":[',
    "END:VEVENT",
    "<b>",
    "%2C",
    "\x00",
]
TEXT = st.lists(st.sampled_from(SYNTAX) | st.text(st.characters(), max_size=30), max_size=8).map("".join)


def test_a_callers_text_stays_text(data, start):
    servers = {kind: start(kind) for kind in ("caldav", "google", "calcom")}
    days = (date(2027, 3, 2) + timedelta(ahead) for ahead in range(300))
    rules = {"hours": "24/7", "staff": {kind: server.rules for kind, server in servers.items()}}

    @settings(max_examples=30, suppress_health_check=list(HealthCheck))
    @given(name=TEXT.filter(one_line), phone=TEXT.filter(one_line))
    @example(name="a\\Nb\\nc\\,d\ud800", phone="x\r\nATTENDEE:mailto:a@example.org")
    def check(name, phone):
        day = next(days).isoformat()
        for kind in servers:
            booked = runner.run(front.book(day=day, name=name, phone=phone, staff=kind))
            name, phone, notes = one_line(name), one_line(phone), f"{one_line(phone)}\n#{booked['code']}"
            assert (booked["name"], booked["phone"]) == (name, phone)
            if kind == "caldav":
                [event] = servers[kind].events()
                assert isinstance(event, icalendar.Event) and not event.subcomponents
                marks = {f"X-DESKBELL-{name}" for name in ("UID", "CODE", "CALENDAR", "STAFF")}
                assert set(event) - marks == {"UID", "DTSTAMP", "DTSTART", "DTEND", "SUMMARY", "DESCRIPTION"}
                assert (event["summary"], event["description"]) == (f"{name} · {kind}", notes)
                servers[kind].delete()
            elif kind == "google":
                _, item = servers[kind].items.popitem()
                assert set(item) == {"id", "etag", "status", "start", "end", "summary", "description"}
                assert (item["summary"], html.unescape(item["description"])) == (f"{name} · {kind}", notes)
                assert "<" not in item["description"]
            else:
                body = servers[kind].bodies[-1]
                assert set(body) == {"eventTypeId", "start", "attendee", "metadata", "bookingFieldsResponses"}
                assert (body["attendee"]["name"], body["bookingFieldsResponses"]) == (name, {"notes": notes})

    with asyncio.Runner() as runner:
        office = opened(data, rules)
        front = runner.run(office.__aenter__())
        try:
            check()
        finally:
            runner.run(office.__aexit__(None, None, None))
