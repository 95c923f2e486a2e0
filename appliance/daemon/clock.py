"""Notes the time while the clock is believed, and says in the log when it is not."""

import asyncio
import contextlib
import logging
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from appliance.errors import DeskbellError
from appliance.store import clock

log = logging.getLogger(__name__)

LOOK_EVERY_S = 5


async def watch_the_clock(data: Path) -> NoReturn:
    noted: datetime | None = None
    was_in_doubt = False
    while True:
        now, doubt = await asyncio.to_thread(clock.read, data)
        if doubt and not was_in_doubt:
            log.error("%s Until then no caller is told that the office is closed, or is booked in.", doubt)
        elif was_in_doubt and not doubt:
            log.info("The clock is right again")
        was_in_doubt = bool(doubt)
        if not doubt and (not noted or abs(now - noted) > clock.NOTE_WITHIN / 2):
            with contextlib.suppress(OSError, DeskbellError):  # a full disk is reported by the store
                await asyncio.to_thread(clock.note, data, now)
                noted = now
        await asyncio.sleep(LOOK_EVERY_S)
