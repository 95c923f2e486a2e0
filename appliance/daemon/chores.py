"""The daemon's standing work. Nobody is there to notice one that has stopped, so it is started again."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping

log = logging.getLogger(__name__)

RESTART_PAUSE_S = 10

Chore = Callable[[], Awaitable[object]]


@contextlib.asynccontextmanager
async def doing(chores: Mapping[str, Chore]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(_persevere(name, chore)) for name, chore in chores.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _persevere(name: str, chore: Chore) -> None:
    while True:
        try:
            await chore()
            return
        except Exception as error:
            if (task := asyncio.current_task()) and task.cancelling():  # Its clean-up has failed.
                return
            # The error's own text may quote a caller, so it stays out of the default log.
            log.error("%s failed with %s; run with --verbose for details", name, type(error).__name__)
            log.debug("Details:", exc_info=error)
        await asyncio.sleep(RESTART_PAUSE_S)
