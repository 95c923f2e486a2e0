import asyncio
import contextlib
import math
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from appliance.daemon import wiping
from appliance.errors import DeskbellError
from appliance.store import database, erasure, search, tallies, writer
from appliance.store.reader import newest_first
from appliance.store.search import Search
from bench import dental_calls
from bench.history import format_4
from tests.messages.post_room import until
from tests.store.records import NUMBER, add_booking, add_call, add_message, add_recording


def ids(db, *args, **wishes):
    return [call["id"] for call in search.listed(db, Search(*args, **wishes), None, 1000)]


def steps(db, work):
    taken = []
    db.set_progress_handler(lambda: taken.append(1), 1)
    work()
    db.set_progress_handler(None, 1)
    return len(taken)


def test_every_part_of_a_call_is_found_however_it_is_typed(store, db):
    add_call(store, "Something else, at noon.", caller="+17735550188")
    call = add_call(store, "José's crowns feel loose.")
    add_message(store, call, "Ann O'Brien", "(847) 555-0177", "Please ring back.")
    add_booking(store, call, "Priya Novak", "+16305550166")
    store.submit(lambda db: writer.wrap_up(db, call.id, "A repair.", {"insurer": "Delta"})).result()
    words = ["jose", "CROWN loose", "“feel loose”", "o'brien", "ring", "novak", "654321", "repair", "delta"]
    numbers = [
        "0143",
        "143",
        "555-0143",
        "(312) 555 01",
        "+1 312.555.0143",
        "011 1 312 555 0143",
        "8475550177",
    ]
    for typed in (*words, *numbers, "630 555", "crown 312\N{EN DASH}555"):
        assert ids(db, typed) == [call.id], typed
    for typed in ('"loose feel"', "crown noon", "crown OR noon", "3125550188", "0100", "listed0", "*"):
        assert ids(db, typed) == [], typed


def test_a_number_is_found_with_its_trunk_prefix(store, db):
    call = add_call(store, caller="+442079460018")
    for typed in ("020 7946", "0044 20 7946 0018", "+44 (0)20 7946 0018", "0018"):
        assert ids(db, typed, "GB") == [call.id], typed


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters() | st.sampled_from('"()*:^-+ 019\x00\ud800'), max_size=200))
@example('" OR tags: listed0 NEAR(')
def test_any_text_is_a_query(db, typed):
    assert ids(db, typed, "ZZ", tags={"agent": typed}) == []


def test_the_index_and_the_counts_have_turns_as_they_were_in_the_end(store, db):
    call = add_call(store, outcome=None)
    for position, text, gap_ms in (
        (1, "Draft", 300),
        (1, "Final", 450),
        (2, "Unheard", 1),
        (3, "Slow", 9000),
    ):
        call.turn(position, "agent", text, 1, timings={"stt_ms": 50, "gap_ms": gap_ms})
    call.turn(4, "agent", "Typed", 2, timings={"gap_ms": 2})
    call.forget_turn(2)
    call.finish("transferred", 12)
    call.finish("transferred", 12)
    call.turn(5, "caller", "Late", 3)
    call.forget_turn(4)
    add_call(store, channel="playground")
    found = [word for word in ("draft", "final", "unheard", "typed", "late") if ids(db, word)]
    assert found == ["final", "late"]
    assert tallies.of_all_time(db) == tallies.Tally({"transferred": 1}, 12, {0.6: 1, math.inf: 1}, 9.45)


@pytest.mark.parametrize("channel", ["sip", "widget", "playground"])
def test_a_dead_daemons_calls_are_lost_on_every_line(store, db, data, channel):
    lost = add_call(store, "Hello", channel=channel, outcome=None)
    add_call(store, channel="text", outcome=None)
    assert [record["outcome"] for record in newest_first(data)] == [None, "gateway_lost"]
    store.close_lost_calls()
    store.write().result()
    assert ids(db, "hello", tags={"channel": channel, "outcome": "gateway_lost"}) == [lost.id]


def test_calls_from_before_the_index_are_found_and_counted_as_new_ones_are(db, tmp_path):
    with contextlib.closing(format_4(tmp_path / "old")) as old:
        dental_calls.fill(old, 60, days=0.002)  # so that many share a second
        tables = ("calls", "turns", "tool_runs", "messages", "bookings")
        rows = {table: old.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
    with db:
        db.executemany(
            f"INSERT INTO calls VALUES ({'?, ' * 13} NULL, NULL)",
            [(*r[:8], None, *r[9:]) for r in rows["calls"]],
        )
        for table in tables[1:]:
            db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[table][0]))})", rows[table]
            )
        db.executemany("UPDATE calls SET outcome = ? WHERE id = ?", [(r[8], r[0]) for r in rows["calls"]])
    assert list(newest_first(tmp_path / "old")) == list(newest_first(database.folder_of(db)))
    with contextlib.closing(database.connect(tmp_path / "old")) as migrated:
        for query in ("SELECT rowid, * FROM call_index", "SELECT hour, measure, count FROM tallies"):
            assert [*map(tuple, migrated.execute(query))] == [*map(tuple, db.execute(query))]
        assert len(ids(migrated)) == tallies.of_all_time(migrated).outcomes.total() == 60


def test_work_does_not_grow_with_the_number_of_calls(tmp_path):
    def costs(count):
        with contextlib.closing(database.connect(tmp_path / str(count))) as db:
            oldest, *_, newest = dental_calls.fill(db, count, days=0.002)
            db.execute("UPDATE calls SET summary = 'xylitol' WHERE id = ?", (oldest,))
            db.execute("UPDATE calls SET outcome = NULL WHERE id = ?", (newest,))
            db.execute("DELETE FROM turns WHERE call_id = ?", (newest,))
            now = datetime.now(UTC)
            wishes = [Search(), Search("larkspur", until=now, tags={"channel": "sip"}), Search("xylitol")]
            turn = "INSERT OR REPLACE INTO turns VALUES (?, 1, 'caller', 'Hello', 1, '{}')"
            found = [
                *(steps(db, lambda each=each: search.listed(db, each, None, 25)) for each in wishes),
                steps(db, lambda: tallies.between(db, now - timedelta(1), now)),
                steps(db, lambda: db.execute(turn, (oldest,))),
            ]
            db.commit()  # or the index would merge that turn's words during the next
            return [*found, steps(db, lambda: db.execute(turn, (newest,)))]

    few, many = costs(50), costs(1000)
    assert all(after < 3 * before for before, after in zip(few, many, strict=True)), (few, many)
    assert many[-1] == few[-1] < few[-2] / 2  # a live call's turn is not indexed yet


def test_an_erased_caller_is_in_no_file(store, db, data):
    dental_calls.fill(db, 100)
    own = [add_call(store, f"I am Zebulon Quixote, number {each}.") for each in range(30)]
    borrowed = add_call(store, "Quixote again.", caller="+17735550188")
    own += [borrowed, add_call(store, caller="200", dialled=NUMBER, direction="outbound")]
    add_message(store, borrowed, "Zebulon", "312-555-0143", "About my gingivitis.")
    add_booking(store, own[0], "Zebulon Quixote", NUMBER)
    add_recording(store, own[1])
    own[2].add_sound(0, bytes(4), 16_000).result()  # and the daemon died before it noted the file
    dental_calls.fill(db, 100, seed=1)

    traces = erasure.traces_of(db, "(312) 555-0143", "US")
    assert ({call["id"] for call in traces.calls}, traces.messages) == ({call.id for call in own}, 1)
    erasure.erase(db, traces)
    assert erasure.is_wipe_due(db) and erasure.wipe(db) and not erasure.is_wipe_due(db)

    assert len(ids(db)) == 200
    assert db.execute("SELECT state FROM bookings WHERE name = 'Erased'").fetchone()[0] == "booked"
    on_disk = b"".join(path.read_bytes() for path in data.rglob("*") if path.is_file()).lower()
    assert b"larkspur" in on_disk
    assert not [
        trace for trace in (b"ebulon", b"uixot", b"ngivit", b"3125550143", b"wavefmt") if trace in on_disk
    ]


def test_a_caller_on_the_line_is_not_erased(store, db, data):
    add_call(store)
    add_call(store, outcome=None)
    with database.daemon_lock(data), pytest.raises(DeskbellError, match="still on the line"):
        erasure.erase(db, erasure.traces_of(db, NUMBER, "US"))
    assert len(ids(db)) == 2


def test_a_wipe_stays_due_while_a_reader_has_the_old_pages(store, db, data):
    add_call(store)
    with contextlib.closing(database.connect(data)) as reading:
        reading.executescript("BEGIN; SELECT * FROM calls")
        erasure.erase(db, erasure.traces_of(db, NUMBER, "US"))
        assert not erasure.wipe(db) and erasure.is_wipe_due(db)


def test_a_wipe_gives_way_to_a_call_and_is_done_after_it(store, db, data, monkeypatch):
    add_call(store)
    erasure.erase(db, erasure.traces_of(db, NUMBER, "US"))
    calls, faults, wipe = [], [], erasure.wipe

    def rings_at_once(db):
        monkeypatch.setattr(erasure, "wipe", wipe)
        calls.append("a call")
        try:
            db.execute(
                "WITH endless AS (SELECT 1 UNION ALL SELECT 1 FROM endless) SELECT count(*) FROM endless"
            )
        except sqlite3.Error as error:
            faults.append(error)
            raise

    async def scenario():
        chore = asyncio.create_task(wiping.wipe_between_calls(data, lambda: bool(calls)))
        await until(lambda: faults)
        assert erasure.is_wipe_due(db)
        calls.clear()
        await until(lambda: not erasure.is_wipe_due(db))
        chore.cancel()

    monkeypatch.setattr(erasure, "wipe", rings_at_once)
    monkeypatch.setattr(wiping, "EVERY_S", 0.01)
    asyncio.run(scenario())
