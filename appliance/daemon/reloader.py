"""Follows the office's files, and has the reception take each version that is whole."""

import asyncio
import contextlib
import logging
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from appliance import paths
from appliance.config import files
from appliance.config.office import Office, load_office
from appliance.daemon import last_good
from appliance.daemon.phone.lines import Lines
from appliance.daemon.reception import Reception
from appliance.engines.catalog import ids_by_role
from appliance.errors import DeskbellError

log = logging.getLogger(__name__)

# Looking is cheap, and unlike inotify it sees a folder that is swapped for another, or made later.
LOOK_EVERY_S = 0.5


@dataclass(frozen=True)
class Sighting:
    folder: Path
    stamp: files.Stamp


def look(folder: Path, data: Path) -> Sighting:
    folder = paths.office_in_use(folder, data)
    return Sighting(folder, files.stamp(folder))


class Reloader:
    def __init__(self, reception: Reception, lines: Lines, data: Path, seen: Sighting) -> None:
        """`seen` is from before the reception's office was read."""
        self._reception, self._lines, self._data = reception, lines, data
        self._folder, self._tried = seen.folder, seen
        self._one_at_a_time = asyncio.Lock()

    async def reload(self) -> None:
        """Returns once the files as they are now are live. What was refused is tried again."""
        async with self._one_at_a_time:
            if self._reception.fault or await self._look() != self._tried:
                await self._take_the_files()
            if self._reception.fault:
                raise DeskbellError(self._reception.fault)

    async def follow(self) -> NoReturn:
        """The files must hold still from one look to the next, so that a save is over before it is read."""
        before, is_asked = self._tried, asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, is_asked.set)
        await self._lines.are_open.wait()
        async with self._one_at_a_time:
            await self._keep_a_copy()
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S):
                    await is_asked.wait()
            now = await self._look()
            if is_asked.is_set():
                is_asked.clear()
                with contextlib.suppress(DeskbellError):  # It is in the log.
                    await self.reload()
            elif before == now != self._tried and not self._one_at_a_time.locked():
                async with self._one_at_a_time:
                    await self._take_the_files()
            before = now

    async def _look(self) -> Sighting:
        return await asyncio.to_thread(look, self._folder, self._data)

    async def _take_the_files(self) -> None:
        reception = self._reception
        try:
            office = await asyncio.to_thread(self._read)
            await self._lines.are_open.wait()
            await reception.change_to(office)
        except DeskbellError as error:
            self._refuse(str(error))
        except Exception as error:
            log.exception("The changed office could not be prepared")
            self._refuse(
                f"Preparing it failed with {type(error).__name__}. The daemon's log has the details."
            )
        else:
            reception.fault = None
            log.info("New calls now meet the changed office in %s", office.folder)
            await self._lines.follow(office)
            await self._keep_a_copy()

    async def _keep_a_copy(self) -> None:
        if self._tried.stamp and not self._reception.fault:
            try:
                await asyncio.to_thread(last_good.keep, self._tried.folder, self._tried.stamp, self._data)
            except OSError as error:
                log.warning("Cannot keep a copy of the office to fall back on: %s", error.strerror)

    def _read(self) -> Office:
        """Again if the files change meanwhile, since it might hold half of that change."""
        while True:
            self._tried = look(self._folder, self._data)
            office = load_office(self._tried.folder, ids_by_role())
            if look(self._folder, self._data) == self._tried:
                return office

    def _refuse(self, cause: str) -> None:
        if cause != self._reception.fault:
            log.error("The changed office cannot be used, so the last good one keeps answering:\n%s", cause)
        self._reception.fault = cause
