"""When the box doubts its clock, and what it then says and does."""

import asyncio
import contextlib
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from flask import Flask
from werkzeug.exceptions import TooManyRequests

from appliance.admin.door.guessing import Guesses
from appliance.cli.office import office_at
from appliance.config.steps import Calendar
from appliance.conversation.replies import greeting
from appliance.daemon.phone.dialler import _dialled_lately
from appliance.store import access, clock, database
from appliance.store.writer import CallRecord, Store
from appliance.tools.calendars import Calendars
from appliance.tools.errors import StepError
from tests.conversation.front_desk import DENTAL, FrontDesk

YEAR = timedelta(days=366)
THEN = clock.RELEASED + 3 * YEAR
PARCELS = """
  collection:
    description: Book a collection of a parcel.
    examples: [Can you collect a parcel?, Please pick up my parcel.]
    parameters:
      day: {type: date, ask: "Which day?"}
    steps:
      - say: It is booked.
"""


@pytest.fixture(autouse=True)
def _a_box_with_no_time_server(monkeypatch, tmp_path):
    monkeypatch.setattr(clock, "SYNCHRONISED", tmp_path / "synchronized")
    monkeypatch.setattr(clock, "HARDWARE_CLOCK", tmp_path / "since_epoch")


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(moment):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return moment.astimezone(tz)

        for module in (clock, access):
            monkeypatch.setattr(module, "datetime", Clock)

    return set_to


@pytest.mark.parametrize(
    ("step", "is_believed"),
    [
        (timedelta(minutes=-20), True),
        (timedelta(days=200), True),
        (timedelta(days=-1), False),
        (-2 * YEAR, False),
        (-60 * YEAR, False),
        (2 * YEAR, False),
        (70 * YEAR, False),
    ],
)
def test_a_clock_is_held_against_the_time_that_was_last_noted(data, set_clock, step, is_believed):
    clock.note(data, THEN)
    set_clock(THEN + step)
    reading = clock.read(data)
    assert (reading.doubt is None) == is_believed
    assert reading.now == (THEN + step if is_believed else THEN + clock.NOTE_WITHIN)


@pytest.mark.parametrize("note", [None, "", "not a time"])
def test_a_box_with_no_note_doubts_only_what_is_impossible(data, set_clock, note):
    data.mkdir()
    if note is not None:
        (data / clock.FILE_NAME).write_text(note)
    for year, is_believed in ((1970, False), (THEN.year, True), (2099, False)):
        set_clock(datetime(year, 6, 1, tzinfo=UTC))
        assert (clock.read(data).doubt is None) == is_believed


def test_a_time_server_overrules_a_wrong_note(data, set_clock):
    clock.note(data, THEN + 5 * YEAR)
    set_clock(THEN)
    assert f"delete {data / clock.FILE_NAME}" in clock.read(data).doubt
    clock.SYNCHRONISED.touch()
    assert clock.read(data) == (THEN, None)


def test_a_clock_that_only_goes_on_from_before_a_power_cut_is_doubted_until_it_is_set(data, set_clock):
    clock.note(data, THEN)
    set_clock(THEN + timedelta(minutes=1))
    clock.HARDWARE_CLOCK.write_text("41\n")
    assert "while the power was off" in clock.read(data).doubt
    clock.HARDWARE_CLOCK.write_text(f"{THEN.timestamp():.0f}\n")
    assert clock.read(data).doubt is None


def at_midnight(knows_the_time, folder=DENTAL):
    front = FrontDesk(folder, now="03-01 00:00")
    call = replace(front.desk.call, answered_at=front.now, knows_the_time=knows_the_time)
    front.desk = replace(front.desk, call=call)
    return front


def test_callers_are_not_told_that_the_office_is_closed_and_are_put_through():
    assert "closed" in greeting(at_midnight(True).desk)[0]
    assert "closed" not in " ".join(greeting(at_midnight(False).desk))
    for question in ("Are you open right now?", "Are you open tomorrow?"):
        assert at_midnight(False).say(question).startswith("We are open Monday to Thursday from")
    (front := at_midnight(False)).say("Put me through to the front desk.")
    assert [run.tool for run in front.runs] == ["transfer"]


@pytest.mark.parametrize(
    "wish", ["Can I book a cleaning on Tuesday?", "I need to reschedule.", "I need to cancel my appointment."]
)
def test_a_message_is_taken_in_place_of_a_booking(wish):
    front = at_midnight(False)
    assert "can't reach the calendar" in front.say(wish)
    front.say("Yes please.")
    assert front.state.form.tool == front.desk.agent.message_tool


def test_so_it_is_for_a_tool_that_books_a_day_somewhere_else(office):
    with (office / "agents/desk.yaml").open("a") as file:
        file.write(PARCELS)
    assert "Which day?" in at_midnight(True, office).say("Can you collect a parcel?")
    assert "can't reach the calendar" in at_midnight(False, office).say("Can you collect a parcel?")


def test_a_booking_that_is_approved_meanwhile_waits_for_the_clock(data, set_clock):
    office = office_at(DENTAL)
    [agent] = office.agents.values()
    [step] = agent.all_tools["book"].steps_of(Calendar)
    monday = datetime(2027, 3, 1, 8, tzinfo=office.settings.zone)
    wish = {"day": "2027-03-02", "time": "10:00", "service": "checkup", "name": "Ann Lee"}

    def book():
        return asyncio.run(calendars.act(agent, step, wish, key="one", call_id=None, now=monday))

    with contextlib.closing(Store(data)) as store:
        calendars = Calendars(store, office.settings)
        set_clock(datetime(1970, 1, 1, tzinfo=UTC))
        with pytest.raises(StepError, match="clock is wrong") as refusal:
            book()
        assert refusal.value.may_pass
        set_clock(monday)
        assert book()["day"] == wish["day"]


def test_calls_dated_years_ahead_do_not_count_against_this_hour(data):
    with contextlib.closing(Store(data)) as store:
        for started in (THEN + YEAR, THEN + YEAR, THEN - timedelta(minutes=5)):
            CallRecord(store, "sip", "", "201", "desk", started, "outbound")
        assert len(store.submit(lambda db: _dialled_lately(db, THEN)).result()) == 1


def test_a_sign_in_lasts_no_longer_for_a_clock_that_was_ahead(data, set_clock):
    with contextlib.closing(database.connect(data)) as db:
        set_clock(THEN + 70 * YEAR)
        session = access.open_session(db, "owner")
        assert access.whose_session(db, session) == "owner"
        set_clock(THEN)
        assert access.whose_session(db, session) is None


def test_a_wait_for_too_many_guesses_does_not_grow_by_the_years_that_the_clock_goes_back(monkeypatch):
    guesses, now = Guesses(), time.time()
    with Flask(__name__).test_request_context():
        for _ in range(10):
            guesses.count_password()
        with pytest.raises(TooManyRequests):
            guesses.count_password()
        monkeypatch.setattr(time, "time", lambda: now - 5 * YEAR.total_seconds())
        for _ in range(10):
            guesses.count_password()
        with pytest.raises(TooManyRequests, match="Wait a minute"):
            guesses.count_password()
