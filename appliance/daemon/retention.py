"""Deletes, every hour, what the office no longer keeps."""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from appliance.config.settings import Settings
from appliance.errors import DeskbellError
from appliance.store import database, retention
from appliance.store.ages import CountedTime

log = logging.getLogger(__name__)

EVERY_S = 3600


async def keep_within_limits(settings: Callable[[], Settings], data: Path) -> None:
    """Until it is cancelled."""
    keeper = Keeper(data)
    while True:
        while await asyncio.to_thread(keeper.tidy, settings()):
            pass
        await asyncio.sleep(EVERY_S)


class Keeper:
    BATCHES = 20  # of calls in one go, so that a daemon which is stopping does not wait for years of them

    def __init__(self, data: Path) -> None:
        self._data = data
        self._time: CountedTime | None = None

    def tidy(self, settings: Settings) -> bool:
        """Returns whether there is more to do. A step that a full disk stops does not stop the next."""
        with _logged("open the records"), contextlib.closing(database.connect(self._data)) as db:
            self._time = self._time or CountedTime(db)
            self._time.advance()
            now = self._time.seconds
            with _logged("note the time that has passed"), db:
                self._time.save(db)
                retention.note_what_is_new(db, now)
            with _logged("delete old recordings"):
                retention.delete_recordings(db, now, settings.keep_recordings_days)
            with _logged("delete old records"):
                retention.delete_jobs(db, now)
                if days := settings.keep_calls_days:
                    retention.delete_bookings(db, now, days)
                    return all(retention.delete_some_calls(db, now, days) for _ in range(self.BATCHES))
        return False


@contextlib.contextmanager
def _logged(aim: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DeskbellError) as error:
        log.error("Retention cannot %s, and tries again in an hour: %s", aim, error)
