"""Keeps the daemon's chores alive through a disk that is full or read-only."""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import Awaitable, Callable

from appliance.errors import DeskbellError
from appliance.store.writer import Store

log = logging.getLogger(__name__)

LOOK_EVERY_S = 2.0


async def whenever_writable(store: Store, chore: Callable[[], Awaitable[None]]) -> None:
    """For a chore that runs for ever, but cannot begin without the disk, or may be ended by it."""
    reported = None
    while True:
        await writable(store)
        try:
            await chore()
        except (OSError, sqlite3.Error, DeskbellError) as error:
            if (task := asyncio.current_task()) and task.cancelling():  # It was its clean-up that failed.
                raise asyncio.CancelledError from error
            cause = error.strerror if isinstance(error, OSError) else str(error)
            if cause != reported:
                log.error("Work in the background has stopped, and will be taken up again: %s", cause)
            reported = cause
        await asyncio.sleep(LOOK_EVERY_S)


async def writable(store: Store) -> None:
    while True:
        with contextlib.suppress(sqlite3.Error):  # The store has logged it.
            return await store.transact(lambda db: None)
        await asyncio.sleep(LOOK_EVERY_S)
