"""The real processes under a clock that jumps by decades, at boot and in mid-call."""

import asyncio
import shutil
from datetime import UTC, datetime

import pytest

from appliance.admin.serving import certificates
from appliance.control.client import ask
from appliance.store import cache, clock
from appliance.telephony.protocol import Registration
from tests.daemon.box import running_box, said
from tests.rigs.asterisk import Endpoint, asterisk
from tests.rigs.namespaces import namespace
from tests.rigs.wrong_clock import clock_at
from tests.telephony.rig import in_loop, until
from tests.trunks.lines import ECHO, answer, box_with, echoes, line, trouble

pytestmark = [
    pytest.mark.flaky(reruns=1),
    pytest.mark.skipif(
        clock.SYNCHRONISED.exists(), reason="this machine's time server vouches for any clock"
    ),
]

LONG_AGO, FAR_AHEAD = datetime(1970, 1, 2, tzinfo=UTC), datetime(2099, 6, 1, tzinfo=UTC)
CLOSED = """
closed: We are closed. How can I help?
notice: {say: It is snowing., until: 2098-01-01}
"""


@in_loop
async def test_a_tls_trunk_is_joined_once_the_clock_is_right_and_its_call_outlasts_any_jump():
    with asterisk(Endpoint("box", srtp=True), dialplan=ECHO) as pbx, clock_at(LONG_AGO) as set_clock:
        async with box_with({"main": line(pbx, transport="tls")}) as box:
            assert "check the box's clock" in await trouble(box, "main")
            set_clock(None)
            await box.next(Registration, registered=True)
            pbx.originate("PJSIP/box", "600")
            call = await answer(box)
            for moment, hertz in ((FAR_AHEAD, 700), (LONG_AGO, 1100)):
                set_clock(moment)
                refreshed = pbx.log.count("REGISTER sip:")
                await box.hear_frames(call, 75)  # in which the new time takes hold
                await until(lambda: pbx.log.count("REGISTER sip:") > refreshed)  # noqa: B023
                await echoes(box, call, hertz)
            assert box.all(Registration)[-1].registered


def test_a_box_that_boots_in_1970_serves_its_callers_and_keeps_their_records_in_order(
    office, data, speak, tmp_path_factory
):
    with (office / "agents/desk.yaml").open("a") as file:
        file.write(CLOSED)
    data.mkdir()
    if (spoken_before := tmp_path_factory.getbasetemp() / cache.FILE_NAME).exists():
        shutil.copy(spoken_before, data)
    question = speak("How much is an oil change?")
    numbers = "3125550141", "3125550142", "3125550143"

    async def scenario(set_clock):
        async with running_box(office, data, "engines: {llm: none}\nadmin: {listen: '0.0.0.0:8080'}") as box:

            async def jump(moment, is_doubted):
                set_clock(moment)
                async with asyncio.timeout(60):
                    while bool((await asyncio.to_thread(ask, data, "status"))["clock"]) != is_doubted:
                        await asyncio.sleep(0.1)

            first = await box.caller(numbers[0])
            await until(lambda: certificates.describe(data / certificates.SERVER_FILE))
            assert certificates.describe(data / certificates.SERVER_FILE).expires_at > clock.RELEASED
            await jump(None, is_doubted=False)
            assert "$45" in await first.says(question, "anything else?")
            second = await box.caller(numbers[1])
            await until((data / clock.FILE_NAME).exists)
            await jump(FAR_AHEAD, is_doubted=True)
            third = await box.caller(numbers[2])
            for caller in (first, second, third):
                await caller.call.hang_up()
            return (await box.finished_records(3))[::-1], box.log

    with namespace() as host, host.entered(), clock_at(LONG_AGO) as set_clock:
        records, log = asyncio.run(scenario(set_clock))

    assert "The clock says 1970-01-02, which cannot be right" in log
    assert [record["from"][2:] for record in records] == list(numbers)
    greetings = [said(record)[0] for record in records]
    assert ["closed" in each for each in greetings] == ["snowing" in each for each in greetings]
    assert ["closed" in each for each in greetings] == [False, True, False]
    starts = [datetime.fromisoformat(record["started_at"]) for record in records]
    assert clock.RELEASED <= starts[0] <= starts[1] <= starts[2] <= datetime.now(UTC) + clock.NOTE_WITHIN
    assert all(record["outcome"] == "caller_hung_up" and 0 < record["duration_s"] < 600 for record in records)
