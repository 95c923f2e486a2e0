"""Calls in text, on a real ext4 disk that fills, turns read-only or loses power."""

import asyncio
import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from appliance.cli.office import office_at
from appliance.config import disk
from appliance.config.drafts import Draft
from appliance.control import server, spare
from appliance.control.client import SOCKET_NAME, ask
from appliance.daemon.disk_trouble import writable
from appliance.engines.catalog import ids_by_role
from appliance.store import cache, database
from appliance.store.private_files import write_private
from appliance.store.reader import newest_first
from tests.faults import depot
from tests.faults.in_text import in_loop, opened, ring
from tests.faults.visitors import BOOKING
from tests.messages.servers import web_server
from tests.rigs import disks
from tests.soak.victim import until
from tests.support import deskbell

SORRY = "Sorry"
NOBODY = 65534


@pytest.fixture
def card(tmp_path):
    with disks.disk(tmp_path) as card:
        yield card


@pytest.fixture
def data(card):
    (data := card.folder / "data").mkdir()
    return data


@pytest.fixture
def office(tmp_path):
    return depot.write_office(tmp_path / "office")


@pytest.fixture(params=["fill", "make_read_only"])
def spoil(request, card, data):
    """For a box that has run before."""
    database.connect(data).close()
    return getattr(card, request.param)


async def last_reply(call, *lines):
    return [await call.reply_to(line) for line in lines][-1].say


async def leave(call, ticket):
    return await last_reply(call, "Can I leave a message?", ticket)


async def book(call):
    request, yes = BOOKING
    return await last_reply(call, request, "3125550143", yes)


def tickets(data):
    return [message["text"] for record in newest_first(data) for message in record["messages"]]


@in_loop
async def test_a_box_that_starts_on_a_bad_disk_answers_confirms_nothing_and_mends(office, card, data, spoil):
    spoil()
    async with opened(office, data) as reception:
        call = await ring(reception)
        assert "ten dollars" in await last_reply(call, "How much is a crate?")
        assert (await leave(call, "1111")).startswith(SORRY)
        await call.close()
        call = await ring(reception)
        assert "can't reach the calendar" in await last_reply(call, BOOKING[0])
        await call.close()
        assert reception.store.fault

        card.mend()
        await writable(reception.store)
        call = await ring(reception)
        assert (await leave(call, "2222")).startswith(depot.SAVED)
        assert (await book(call)).startswith(depot.BOOKED)
        await call.close()
    *_, first = records = list(newest_first(data))
    assert (len(records), tickets(data)) == (3, ["Ticket 2222"])
    assert (first["transcript"][1]["text"], first["outcome"]) == ("How much is a crate?", "no_transport")


@pytest.mark.parametrize("fault", ["fill", "break_down", "cut_power"])  # After the last, reads fail too.
@in_loop
async def test_a_disk_that_fails_in_mid_call_gets_no_booking_confirmed(office, card, data, fault):
    async with opened(office, data) as reception:
        call = await ring(reception)
        assert (await leave(call, "1111")).startswith(depot.SAVED)
        assert await last_reply(call, BOOKING[0], "3125550143") == depot.READ_BACK
        await writable(reception.store)
        getattr(card, fault)()
        assert (await last_reply(call, BOOKING[1])).startswith(SORRY)
        await call.close()
    card.boot()
    [record] = newest_first(data)
    assert (tickets(data), record["bookings"]) == (["Ticket 1111"], [])


@in_loop
async def test_a_message_that_cannot_be_stored_is_confirmed_only_if_it_was_sent_on(
    tmp_path, card, data, spoil
):
    spoil()
    with web_server() as receiver:
        office = depot.write_office(tmp_path / "office", notify=depot.notifying(receiver))
        async with opened(office, data) as reception:
            receiver.replies.append((500, {}))
            assert (await leave(await ring(reception), "1111")).startswith(SORRY)
            assert (await leave(await ring(reception), "2222")).startswith(depot.SAVED)
            sent = json.loads(receiver.requests[-1].body)["data"]
            assert (sent["text"], sent["caller"]) == ("Ticket 2222", "+13125550143")

            card.mend()
            await writable(reception.store)
            await leave(await ring(reception), "3333")
            await until(lambda: b"3333" in receiver.requests[-1].body, "the webhook")
    assert (len(receiver.requests), tickets(data)) == (3, ["Ticket 3333", "Ticket 2222"])


@in_loop
async def test_a_rehearsal_sends_nothing_on(tmp_path, card, data):
    card.fill()
    with web_server() as receiver:
        office = depot.write_office(tmp_path / "office", notify=depot.notifying(receiver))
        async with opened(office, data, is_rehearsal=True) as reception:
            assert (await leave(await ring(reception), "1111")).startswith(SORRY)
    assert not receiver.requests


@in_loop
async def test_a_tool_that_reads_the_calls_record_works_without_the_disk(tmp_path, data, spoil):
    echo = {"description": "Repeat.", "examples": ["Repeat after me."], "steps": {"say": "{{call.heard}}"}}
    spoil()
    async with opened(
        depot.write_office(tmp_path / "office", {"tools": {"echo": echo}, "keypad": {}}), data
    ) as box:
        assert (await last_reply(await ring(box), "Repeat after me.")).startswith("Repeat after me.")


@in_loop
async def test_what_was_confirmed_or_published_outlives_a_power_cut(card, data):
    office = depot.write_office(card.folder / "office")
    card.boot()
    async with opened(office, data) as reception:
        call = await ring(reception)
        assert (await leave(call, "1111")).startswith(depot.SAVED)
        assert (await book(call)).startswith(depot.BOOKED)
        draft = Draft(office, data, ids_by_role())
        draft.write("knowledge/prices.md", b"Pallets are nine dollars.\n", None)
        draft.edit("agents/desk.yaml", {("knowledge",): ["knowledge/prices.md"]})
        draft.publish("", None)
        (unsynced := card.folder / "unsynced").write_text("shows that the cut loses something")
        card.cut_power()
    card.boot()
    card.make_read_only()  # so that all of it is read from the write-ahead log as the cut left it
    [record] = newest_first(data)
    assert (tickets(data), len(record["bookings"]), unsynced.exists()) == (["Ticket 1111"], 1, False)
    assert "Ticket 1111" in deskbell("inbox", "--config", office, "--data", data).stdout
    assert office_at(office).libraries["desk"].passages[-1].text == "Pallets are nine dollars."


def test_new_folders_and_private_files_are_synced_by_name_too(tmp_path, monkeypatch):
    """ext4 commits all names at once, so a power cut there cannot show one that is left out."""
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append(Path(f"/proc/self/fd/{fd}").resolve()))
    disk.write(tmp_path / "a/b/file", b"")
    assert {tmp_path, tmp_path / "a", tmp_path / "a/b"} <= set(synced)
    write_private(tmp_path / "a", "key", b"")
    assert synced[-2:] == [tmp_path / "a/key.new", tmp_path / "a"]


def test_the_cache_leaves_the_last_of_the_disk_to_messages(card, data):
    with contextlib.closing(cache.Cache(data)) as kept:
        card.fill(leaving=3_000_000)
        kept.put("voice", {"Hello.": bytes(2_500_000)})
        assert kept.get("voice", "Hello.") == bytes(2_500_000)
        assert shutil.disk_usage(data).free > 2_500_000


def test_only_one_daemon_has_a_folder_that_cannot_be_written(data, spoil):
    spoil()
    with database.daemon_lock(data):
        assert database.daemon_runs(data)
    assert not database.daemon_runs(data)
    with contextlib.closing(database.connect(data)) as db, pytest.raises(sqlite3.Error):
        db.executescript("INSERT INTO unwiped DEFAULT VALUES")


@in_loop
async def test_the_control_socket_of_a_read_only_disk_is_still_only_its_owners(card, data):
    async def status():
        return "well"

    card.make_read_only()
    stranger = f"""if True:
        import os, socket
        os.setuid({NOBODY})
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect({spare.address(data, SOCKET_NAME)!r})
            connection.settimeout(20)
            print(connection.recv(100))"""
    async with server.serving(data, {"status": status}):
        assert await asyncio.to_thread(ask, data, "status") == "well"
        assert await asyncio.to_thread(subprocess.check_output, [sys.executable, "-c", stranger]) == b"b''\n"
