"""A stop that lets calls finish. New ones are refused meanwhile, so that the trunk can try elsewhere."""

import asyncio
import logging
import signal
from collections.abc import Callable

from appliance.daemon.phone.lines import LULL_EVERY_S, Lines
from appliance.daemon.reception import Reception
from appliance.daemon.status import Oversight

log = logging.getLogger(__name__)

LONGEST_DRAIN_S = 600


async def stop_gently_when_asked(reception: Reception, lines: Lines, stop: Callable[[], object]) -> None:
    is_asked = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGQUIT, is_asked.set)
    await is_asked.wait()
    await drain(reception, lines, LONGEST_DRAIN_S)
    stop()


async def drain(reception: Reception, lines: Lines, patience_s: float) -> None:
    reception.refuse_new_calls()
    log.info("Stopping once the calls in progress have ended. New ones are refused")
    try:
        async with asyncio.timeout(patience_s):
            # A call that was put through has no agent any more, but its sound may still cross the box.
            while reception.calls or (lines.board and len(lines.board.legs)):
                await asyncio.sleep(LULL_EVERY_S)
    except TimeoutError:
        log.warning("Saying goodbye to those who are still on the line")
        oversight = Oversight(reception, lambda: lines.board)
        for call in reception.calls:
            await oversight.say_goodbye(call.id)
        await asyncio.gather(*(call.ended() for call in reception.calls))
