"""A phone process is killed, and the next one ends the calls that it had."""

import asyncio
import os
import signal

import pytest

from appliance.telephony import open_calls
from appliance.telephony.protocol import Alert, Connected, Dial, Ended, HangUp, Ringing
from tests.rigs.asterisk import Endpoint, asterisk
from tests.rigs.programs import free_port
from tests.telephony.rig import in_loop, registered_box, started_box, until
from tests.trunks.lines import ECHO, answer, box_with, dial, line, ready_box

TRANSPORTS = ("udp", "tcp", "tls")
RINGS_FOR_EVER = "exten => 601,1,Ringing()\n same => n,Wait(600)\n"


@pytest.fixture(scope="module")
def pbx():
    endpoints = [Endpoint(transport, srtp=transport == "tls") for transport in TRANSPORTS]
    with asterisk(*endpoints, dialplan=ECHO + RINGS_FOR_EVER) as pbx:
        yield pbx


@pytest.mark.parametrize("transport", TRANSPORTS)
@in_loop
async def test_calls_either_way_are_ended_whether_they_talk_or_still_ring(pbx, transport):
    trunks, listen = {"main": line(pbx, transport, transport)}, f"127.0.0.1:{free_port()}"

    async def has_channels(count):
        while len(await asyncio.to_thread(pbx.channels)) != count:
            await asyncio.sleep(0.1)

    async with ready_box(trunks, listen=listen) as doomed:
        pbx.originate(f"PJSIP/{transport}", "600")
        await answer(doomed)
        await doomed.next(Connected, call=dial(doomed, "main", "600"))
        pbx.originate(f"PJSIP/{transport}", "600")
        doomed.send(Alert((await doomed.next(Ringing)).call))
        doomed.send(Dial(-1_000, "main", "601"))
        await until(lambda: f'Wait("PJSIP/{transport}' in pbx.log)
        await doomed.catch_up()
        await has_channels(4)
        os.kill(doomed.phone.pid, signal.SIGKILL)
        await doomed.reader
        await asyncio.to_thread(pbx.cli, "core show uptime")  # by when it has seen any connection drop
        assert len(pbx.channels()) >= (4 if transport == "udp" else 2)  # which ends only those that ring

    async with box_with(trunks, listen=listen) as successor:
        successor.phone.take_over_from(doomed.phone)
        async with asyncio.timeout(20):  # before Asterisk would give up on the ringing call by itself
            await has_channels(0)


@in_loop
async def test_the_next_daemon_ends_them_if_the_daemon_died_too(tmp_path):
    kept = tmp_path / open_calls.FILE_NAME
    async with registered_box() as (doomed, trunk):
        doomed.phone.take_over_in(tmp_path)
        over, number = await doomed.answer(trunk)
        doomed.send(HangUp(number))
        await doomed.next(Ended)
        call, _ = await doomed.answer(trunk)
        await until(lambda: kept.exists() and call.id.encode() in kept.read_bytes())
        assert (over.id.encode() in kept.read_bytes(), kept.stat().st_mode & 0o077) == (False, 0)
        os.kill(doomed.phone.pid, signal.SIGKILL)
        await doomed.reader
        async with started_box(trunk.settings()) as successor:
            successor.phone.take_over_in(tmp_path)
            await call.ended.wait()
            await until(lambda: not kept.exists())
