"""The daemon's inside, without a phone or speech models."""

import asyncio
import contextlib

import pytest

from appliance.cli.office import office_at
from appliance.daemon import editions
from appliance.daemon.disk_trouble import whenever_writable
from appliance.daemon.reception import open_reception
from appliance.daemon.text_call import TextCall
from tests.conversation.timeline import meaning
from tests.support import in_loop_for

PATIENCE_S = 600  # only a failing test waits for this long
in_loop = in_loop_for(PATIENCE_S)


@contextlib.asynccontextmanager
async def opened(office, data, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(editions, "Meaning", lambda cache: meaning())  # loaded once for all the tests
        async with open_reception(office_at(office), data, **options) as reception:
            courier = asyncio.create_task(
                whenever_writable(reception.store, reception.back_office.courier.run)
            )
            try:
                yield reception
            finally:
                courier.cancel()
                await asyncio.wait([courier])


async def ring(reception, agent="desk"):
    call = TextCall(reception, agent, "3125550143", None)
    await call.greeting()
    return call
