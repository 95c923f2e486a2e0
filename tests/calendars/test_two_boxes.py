"""Two boxes, each with its own ledger, share one calendar."""

import asyncio
import contextlib
import threading

import pytest

from appliance.store import database, erasure
from appliance.tools.errors import SlotTakenError
from tests.calendars.office import TUESDAY, WEDNESDAY, at, opened
from tests.calendars.servers import WRITES

pytestmark = pytest.mark.anyio

TEN, THREE = at(TUESDAY, "10:00"), at(WEDNESDAY, "15:00")


@contextlib.asynccontextmanager
async def two_boxes(folder, rules):
    async with opened(folder / "one", rules) as one, opened(folder / "other", rules) as other:
        yield one, other


def hold_writes_until_both_have_read(server):
    both, left = threading.Barrier(2), iter(range(2))

    def trouble(asked, carry_out):
        if asked.method in WRITES and asked.path != "/token" and next(left, None) is not None:
            both.wait(30)

    server.trouble = trouble


def kinds(results):
    return sorted(type(each).__name__ for each in results)


@pytest.mark.parametrize("kind", ["caldav", "google"])
async def test_two_boxes_that_write_at_once_never_both_get_the_time(tmp_path, start, kind):
    server = start(kind)
    async with two_boxes(tmp_path, server.rules) as boxes:
        hold_writes_until_both_have_read(server)
        results = await asyncio.gather(*(box.book() for box in boxes), return_exceptions=True)
        winners = [each for each in results if not isinstance(each, SlotTakenError)]
        # On a slow machine both may give way every time.
        assert kinds(winners) in (["dict"], []) and server.starts() == [TEN] * len(winners)


async def test_a_move_that_meets_a_rival_leaves_the_old_booking(tmp_path, start):
    server = start("caldav")
    async with opened(tmp_path / "one", server.rules) as box:
        code = (await box.book())["code"]
        server.on_writes(lambda asked: server.add(THREE), times=1)
        with pytest.raises(SlotTakenError):
            await box.act("move", code=code, day=WEDNESDAY, time="15:00")
        assert server.starts() == [TEN, THREE]
        assert [each.start for each in await box.found(code)] == [TEN]


async def test_what_one_box_booked_the_other_moves_and_cancels(tmp_path, start):
    server = start("caldav")
    rules = server.rules | {"services": {"cut, wash; dry": 30}}
    async with two_boxes(tmp_path, rules) as (one, other):
        made = await one.book(name="Zoë O'Neil", phone="+12025550143", service="cut, wash; dry")
        moved = await other.act("move", code=made["code"], day=WEDNESDAY, time="15:00")
        assert {key: moved[key] for key in ("code", "name", "phone", "service")}.items() <= made.items()
        assert [each.start for each in await one.found(made["code"])] == server.starts() == [THREE]
        await one.act("cancel", code=made["code"])
        assert server.starts() == [] and await other.found(made["code"]) == ()


async def test_the_other_box_finds_a_booking_by_its_day(tmp_path, start):
    server = start("caldav")
    async with two_boxes(tmp_path, server.rules) as (one, other):
        await one.book()
        server.add(at(TUESDAY, "11:00"))
        assert [(each.name, each.start) for each in await other.found(day=TUESDAY)] == [("Ann Lee", TEN)]


async def test_a_caller_who_was_erased_is_not_read_back_from_the_calendar(tmp_path, start):
    server = start("caldav")
    async with opened(tmp_path / "one", server.rules) as box:
        await box.book(phone="+12025550143")
        with contextlib.closing(database.connect(tmp_path / "one")) as db:
            erasure.erase(db, erasure.traces_of(db, "+12025550143", "US"))
        assert [each.phone for each in await box.found(day=TUESDAY)] == [None]
