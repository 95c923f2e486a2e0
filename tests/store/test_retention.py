"""Retention, on a box whose clock and uptime the tests control."""

import asyncio
import contextlib
import logging
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.daemon.retention import Keeper, keep_within_limits
from appliance.store import ages, database, erasure, outbox, questions, recordings, retention
from appliance.store.ages import DAY_S, LONGEST_STOP_S, CountedTime
from bench.history import format_4
from tests.messages.post_room import until
from tests.store.records import NUMBER, add_booking, add_call, add_message, add_recording

YEAR_S = 365 * DAY_S


class Clocks:
    """In place of the module `time`."""

    CLOCK_BOOTTIME = None

    def __init__(self):
        self.wall, self.uptime = datetime.now(UTC).timestamp(), 0

    def time(self):
        return self.wall

    def clock_gettime(self, _):
        return self.uptime

    def wait(self, seconds):
        self.wall += seconds
        self.uptime += seconds


class Box:
    def __init__(self, data, store, db, clocks):
        self.data, self.store, self.db, self.clocks = data, store, db, clocks
        self.settings = SimpleNamespace(keep_recordings_days=30, keep_calls_days=90)
        self.restart()

    def restart(self, after_s=0):
        self.clocks.wall += after_s
        self.keeper = Keeper(self.data)
        self.run(0)

    def run(self, days):
        self.clocks.wait(days * DAY_S)
        while self.keeper.tidy(self.settings):
            pass

    def take_a_call(self, booked_days_ahead=1):
        """It leaves one of everything."""
        now = int(self.clocks.wall)
        call = add_call(self.store, at=datetime.fromtimestamp(now, UTC))
        add_recording(self.store, call)
        add_message(self.store, call, "Ann", NUMBER, "Ring back.")
        add_booking(self.store, call, "Ann", NUMBER)
        with self.db as db:
            times = (now + booked_days_ahead * DAY_S, now, call.id)
            db.execute("UPDATE bookings SET end = ?, updated = ? WHERE call_id = ?", times)
            questions.add(db, call.id, "desk", [("Do you sell hats?", "unknown")])
            outbox.finish(db, outbox.enqueue(db, "mail", {}, call_id=call.id, key=f"{call.id} sent"))
            outbox.give_up(db, outbox.enqueue(db, "mail", {}, call_id=call.id, key=call.id), "refused")
        self.run(0)

    def kept(self):
        tables = ("calls", "messages", "questions", "bookings")
        found = {table for table in tables if self.db.execute(f"SELECT 1 FROM {table}").fetchall()}
        found |= {state for (state,) in self.db.execute("SELECT state FROM outbox")}
        return found | {"sound" for _ in recordings.stored(self.data)}


@pytest.fixture
def box(data, store, db, monkeypatch, caplog):
    clocks = Clocks()
    for module in (ages, retention):
        monkeypatch.setattr(module, "time", clocks)
    yield Box(data, store, db, clocks)
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


LAST_DAYS = {
    "done": 7,
    "sound": 30,
    "failed": 30,
    "calls": 90,
    "messages": 90,
    "questions": 90,
    "bookings": 91,
}


def assert_each_goes_on_its_day(box):
    passed = 0
    for day in (each + nearly for each in sorted(set(LAST_DAYS.values())) for nearly in (-0.01, 0.01)):
        box.run(day - passed)
        passed = day
        assert box.kept() == {kind for kind, last in LAST_DAYS.items() if day < last}, day


def test_each_thing_goes_when_its_time_is_up(box, db):
    box.take_a_call()
    assert_each_goes_on_its_day(box)
    box.run(0)
    assert not db.execute("SELECT * FROM ages").fetchall()


@pytest.mark.parametrize("is_off", [False, True])
@pytest.mark.parametrize(("wrong_by", "leap"), [(-50, 50), (0, 10), (10, -10), (0, -50)])
def test_a_clock_that_leaps_by_years_deletes_nothing_early_and_keeps_nothing_for_ever(
    box, wrong_by, leap, is_off
):
    box.clocks.wall += wrong_by * YEAR_S
    box.take_a_call()
    box.clocks.wall += leap * YEAR_S
    if is_off:
        box.restart()
    if leap < 0:  # By this clock the booking is still to come.
        box.run(100)
        assert box.kept() == {"bookings"}
    else:
        assert_each_goes_on_its_day(box)


def test_a_booking_far_ahead_outlasts_a_clock_that_stays_wrong(box):
    box.take_a_call(booked_days_ahead=300)
    box.clocks.wall += 10 * YEAR_S
    box.run(389)
    assert box.kept() == {"bookings"}


def test_a_booking_stays_while_its_code_is_good(box):
    box.settings.keep_calls_days = 1
    box.take_a_call()
    box.run(60.9)
    assert box.kept() == {"bookings"}
    box.run(0.2)
    assert not box.kept()


def test_by_default_only_sound_and_jobs_go_and_a_limit_set_later_bites_at_once(box, db):
    box.settings.keep_calls_days = None
    for _ in range(erasure.BATCH + 1):
        add_call(box.store)
    box.take_a_call()
    box.run(4000)
    assert box.kept() == {"calls", "messages", "questions", "bookings"}
    assert not db.execute("SELECT 1 FROM calls WHERE recording IS NOT NULL").fetchall()
    box.settings.keep_calls_days = 90
    box.run(0)
    assert not box.kept()


def test_nights_and_weekends_switched_off_are_counted(box):
    box.take_a_call()
    for _ in range(9):
        box.restart(after_s=3 * DAY_S)
    assert "sound" in box.kept()
    box.restart(after_s=3.1 * DAY_S)
    assert "sound" not in box.kept()


def test_a_clock_that_is_hours_ahead_at_every_start_adds_nothing_up(box):
    box.settings.keep_recordings_days = 1
    box.take_a_call()
    for _ in range(10):
        box.restart(after_s=5 * 3600)
        box.clocks.wall -= 5 * 3600
        box.run(0)
    assert "sound" in box.kept()


def test_a_job_that_is_retried_starts_its_time_again(box, db):
    box.take_a_call()
    box.run(29)
    with db:
        db.execute("UPDATE outbox SET finished_at = 'later' WHERE state = 'failed'")
    box.run(2)
    assert "failed" in box.kept()


def test_a_recording_with_no_record_goes_in_its_turn_and_the_owners_file_stays(box, data):
    (data / "recordings").mkdir()
    for name in ("19700101T000000Z-0123456789abcdef.wav", "00 kept by the owner.wav"):
        (data / "recordings" / name).touch()
    box.run(0)
    box.run(29.9)
    assert box.kept() == {"sound"}
    box.run(0.2)
    assert [path.name for path in (data / "recordings").iterdir()] == ["00 kept by the owner.wav"]


def test_recordings_go_even_if_the_database_takes_no_writes(box, data, monkeypatch, caplog):
    box.take_a_call()
    connect = database.connect

    def refusing(data):
        (db := connect(data)).execute("PRAGMA query_only = ON")
        return db

    monkeypatch.setattr(database, "connect", refusing)
    box.run(31)
    assert "sound" not in box.kept()
    assert "Retention cannot" in caplog.text
    caplog.clear()


def test_the_daemons_chore_follows_the_settings(box, data):
    box.take_a_call()
    box.run(2)

    async def scenario():
        chore = asyncio.create_task(keep_within_limits(lambda: box.settings, data))
        box.settings.keep_recordings_days = 1
        await until(lambda: "sound" not in box.kept())
        chore.cancel()

    asyncio.run(scenario())


def test_calls_from_before_the_count_keep_their_ages_but_for_a_leap(data):
    now = datetime.now(UTC)
    with contextlib.closing(format_4(data)) as old, old:
        for days_ago in (20_001, 20_000, 45, 10, 0):
            old.execute(
                "INSERT INTO calls (id, direction, channel, caller, dialled, agent, started_at, outcome)"
                " VALUES (?, 'inbound', 'sip', '', '', 'desk', ?, 'completed')",
                (days_ago, (now - timedelta(days_ago)).isoformat(timespec="seconds")),
            )
    with contextlib.closing(database.connect(data)) as db:
        count = CountedTime(db).seconds
        found = db.execute("SELECT round((? - ages_from) / 86400) FROM calls ORDER BY rowid", (count,))
        assert [age for (age,) in found] == [46, 45, 45, 10, 0]


events = st.tuples(
    st.integers(0, 10 * DAY_S),
    st.sampled_from([0, 5 * 3600, -LONGEST_STOP_S, 2 * YEAR_S, -30 * YEAR_S]),
    st.booleans(),
)


@settings(max_examples=30)
@given(st.lists(events, max_size=30))
def test_the_count_never_runs_ahead_of_real_time_by_more_than_a_small_error_of_the_clock(history):
    """Each step takes so long, after which the clock is wrong by so much, with the box off or on."""
    with pytest.MonkeyPatch.context() as patch, contextlib.closing(database.in_memory()) as db:
        patch.setattr(ages, "time", clocks := Clocks())
        counted, start, real = CountedTime(db), clocks.wall, 0
        for seconds, error, is_off in history:
            counted.save(db)
            before, was_wrong_by = counted.seconds, clocks.wall - start - real
            real += seconds
            clocks.wall, clocks.uptime = start + real + error, 0 if is_off else clocks.uptime + seconds
            counted = CountedTime(db) if is_off else counted
            counted.advance()
            lead = counted.seconds - before - seconds
            small_error = abs(error - was_wrong_by) if abs(error - was_wrong_by) < YEAR_S else 0
            assert lead <= (small_error if is_off else 0) + 0.01
