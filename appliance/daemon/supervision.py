"""Tells systemd how the daemon is. Its watchdog is fed only while a call could be answered."""

import asyncio
import logging
import os
from collections.abc import Callable
from typing import NoReturn

from appliance.daemon.phone.lines import Lines
from appliance.daemon.reception import Reception
from appliance.setup import native

log = logging.getLogger(__name__)

LOOK_EVERY_S = 2.0
MODELS_PATIENCE_S = 10.0  # for one job. A long queue is no reason to cut every call off.


def is_supervised() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def notifier() -> Callable[[str], object]:
    if not is_supervised():
        return lambda state: None
    native.activate("systemd")
    from systemd.daemon import notify

    return lambda state: notify(state)


async def hindrance(reception: Reception, lines: Lines) -> str | None:
    """What would keep a caller from being served. A lost trunk is not one: no restart would mend it."""
    if not lines.board:
        return "the phone process is not running"
    if not any(map(reception.can_hear, reception.office.agents)):
        return "no speech recogniser is answering"
    try:
        async with asyncio.timeout(MODELS_PATIENCE_S):
            await reception.models.scheduler.between_jobs()
    except TimeoutError:
        return "a model is stuck"
    return None


async def keep_systemd_informed(reception: Reception, lines: Lines) -> NoReturn:
    notify, told = notifier(), None
    notify("STATUS=Loading the models")
    await lines.are_open.wait()
    notify("READY=1")
    while True:
        if not (cause := await hindrance(reception, lines)):
            notify("WATCHDOG=1")
        status = f"Cannot answer: {cause}" if cause else _summary(reception, lines)
        if status != told:
            notify(f"STATUS={status}")
            if cause and lines.board:  # The lines report on themselves.
                log.error("Calls cannot be answered: %s", cause)
        told = status
        await asyncio.sleep(LOOK_EVERY_S)


def _summary(reception: Reception, lines: Lines) -> str:
    trunks, reports = reception.office.settings.sip.trunks, lines.board.registrations if lines.board else {}
    down = [name for name in trunks if not (name in reports and reports[name].registered)]
    if reception.is_draining:
        state = "Stopping once the calls have ended"
    elif down or not trunks:
        state = f"Trunk down: {', '.join(down)}" if down else "No trunk is set"
    else:
        state = "Answering"
    outdated = "; the office's files have a mistake" if reception.fault else ""
    return f"{state}; calls in progress: {len(reception.calls)}{outdated}"
