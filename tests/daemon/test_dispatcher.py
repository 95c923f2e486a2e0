"""Two real boxes behind Kamailio. `scripts/soak boxes` adds the shared model server and calendar."""

import asyncio
import signal

import pytest

from appliance.control.client import ask
from appliance.store import cache
from appliance.telephony.loopback.call import CallRefusedError
from tests.rigs.dispatcher import calls_on, cut_the_power, site, status_of
from tests.support import GARAGE, until

pytestmark = pytest.mark.anyio

MORE = "engines: {llm: none}\ndial: ['+1312555*']\nblock: ['+13125550199']\n"


async def refusal(here, number):
    with pytest.raises(CallRefusedError) as refused:
        await here.provider.ring(number)
    return refused.value.status


async def takes_both_turns(here, expected, *numbers):
    for number in numbers:
        caller, box = await here.ring(number)
        assert box is expected
        await caller.call.hang_up()
        await until(lambda: not calls_on(expected))


async def test_a_box_that_is_full_stopping_or_dead_leaves_its_calls_to_the_other(tmp_path, data):
    async with site(tmp_path, GARAGE, MORE, speech=data / cache.FILE_NAME) as here:
        first, one = await here.ring("+13125550101")
        assert await refusal(here, "+13125550199") == 603
        # It is the first box's turn again, but that one is full.
        second, other = await here.ring("+13125550102")
        assert other is not one
        assert await refusal(here, "+13125550103") == 486
        await second.call.hang_up()
        await until(lambda: not calls_on(other))

        dialled = await asyncio.to_thread(ask, other.data, "call", number="+13125550104")
        incoming = await asyncio.wait_for(here.provider.next_call(), 30)
        assert f"3125550104@{here.provider.server}" in incoming.uri
        await asyncio.to_thread(ask, other.data, "hang_up", id=dialled["id"])
        await until(lambda: not calls_on(other))

        one.process.send_signal(signal.SIGQUIT)
        await until(lambda: status_of(one)["draining"])
        await takes_both_turns(here, other, "+13125550105", "+13125550106")
        assert "the box is stopping" in one.log and not first.call.ended.is_set()

        cut_the_power(one)
        await takes_both_turns(here, other, "+13125550107", "+13125550108")
        assert "A box does not answer" in here.kamailio.log
