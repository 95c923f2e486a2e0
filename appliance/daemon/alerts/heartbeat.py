"""Calls the heartbeat URL while calls can be answered, so that a service elsewhere sees the box die."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import NoReturn

from appliance.config.alerts import HEARTBEAT
from appliance.config.settings import Settings
from appliance.tools.errors import StepError
from appliance.tools.outside import Sender, prepare

log = logging.getLogger(__name__)

EVERY_S = 60.0
RETRY_S = 10.0


async def beat(settings: Callable[[], Settings], can_answer: Callable[[], Awaitable[bool]]) -> NoReturn:
    # Kept, since a new one reads the system's authorities, which costs more than the request.
    sender, reported = Sender(http := settings().http), None
    try:
        while True:
            if settings().http != http:
                await sender.close()
                sender = Sender(http := settings().http)
            pause, url = RETRY_S, settings().alerts.heartbeat
            if url and await can_answer():
                pause, fault = EVERY_S, await _ping(sender, url.get_secret_value())
                if fault and fault != reported:
                    log.warning("The heartbeat did not get through: %s", fault)
                reported = fault
            await asyncio.sleep(pause)
    finally:
        await sender.close()


async def _ping(sender: Sender, url: str) -> str | None:
    try:
        request = prepare(HEARTBEAT, {}, {"heartbeat": url}, key=secrets.token_hex(16))
        await sender.deliver(request, HEARTBEAT.timeout)
    except StepError as error:
        return str(error)
    return None
