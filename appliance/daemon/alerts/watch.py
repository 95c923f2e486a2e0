"""Looks the box over every few seconds, and keeps the cases, the herald and the heartbeat going."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from appliance.config.office import Office
from appliance.daemon.alerts import heartbeat
from appliance.daemon.alerts.cases import Cases, Now
from appliance.daemon.alerts.herald import Herald
from appliance.daemon.alerts.wording import described
from appliance.daemon.phone.lines import WAITS_FOR_CALLS, Lines
from appliance.daemon.reception import Reception
from appliance.daemon.status import status_of
from appliance.daemon.supervision import hindrance
from appliance.errors import DeskbellError
from appliance.store import vitals
from appliance.store.private_files import write_private
from appliance.store.vitals import Reading
from appliance.tools.outside.scrubber import Scrubber

log = logging.getLogger(__name__)

FILE_NAME = "alerts.json"
LOOK_EVERY_S = 10.0
STORAGE_EVERY_S = 60.0  # That look writes to the disk, which may be an SD card.
LONGEST_SPAN_S = 30  # A pause of the whole machine is not time in which a fault was seen.
LAST_WORDS_S = 15
PARTING_S = 2

Status = dict[str, Any]


class Watch:
    def __init__(self, reception: Reception, lines: Lines, data: Path) -> None:
        self._reception, self._lines, self._data = reception, lines, data
        self._cases = _recalled(data / FILE_NAME)
        self._saved, self._saving = self._cases.saved(), asyncio.Lock()
        self._herald = Herald(self._cases, self._save)
        self._storage: list[Reading] = []
        self._storage_at = -math.inf
        self._was_open = False

    def adding_troubles(self, status: Callable[[], Awaitable[Status]]) -> Callable[[], Awaitable[Status]]:
        """The status has the trunks, the engines and the office's fault already."""

        async def with_troubles() -> Status:
            return await status() | {"troubles": [described(each) for each in self._storage if each.fault]}

        return with_troubles

    async def run(self) -> None:
        beating = asyncio.create_task(heartbeat.beat(lambda: self._office.settings, self._can_answer))
        try:
            await self._look_forever()
        finally:
            beating.cancel()
            await asyncio.wait([beating])
            await self._part()

    async def look(self, span_s: float) -> None:
        readings, unseen = await self._read()
        self._note(readings, unseen, span_s, self._office.settings.alerts.after)
        await self._save()

    @property
    def _office(self) -> Office:
        return self._reception.office

    @property
    def _status(self) -> Status:
        return status_of(self._reception, self._lines.board)

    async def _look_forever(self) -> NoReturn:
        before = time.monotonic()
        while True:
            span_s, before = min(time.monotonic() - before, LONGEST_SPAN_S), time.monotonic()
            try:
                await self.look(span_s)
            except Exception:
                log.exception("The box could not be looked over for alerts")
            await asyncio.sleep(LOOK_EVERY_S)

    async def _read(self) -> tuple[list[Reading], set[str]]:
        """The readings, and the keys and kinds of what cannot be judged just now."""
        if time.monotonic() - self._storage_at >= STORAGE_EVERY_S:
            self._storage = await asyncio.to_thread(_storage, self._data, self._cases.troubled)
            self._storage_at = time.monotonic()
        faulty, unseen = {each.kind for each in self._storage if each.fault}, set[str]()
        if "records" in faulty:  # Where that comes of the disk, its alert is enough.
            unseen |= {"outbox", "given_up", *(["records"] if "disk" in faulty else [])}
        # Not from the instant that the lines open, when no trunk has had the time to answer.
        is_open, self._was_open = self._was_open, self._lines.are_open.is_set()
        if not is_open or self._reception.is_draining:
            return self._storage, unseen | {"trunk", "engine", "calls", "office", "clock"}
        cause, status = await hindrance(self._reception, self._lines), self._status
        trunks = [
            Reading("trunk", trunk["name"], None if trunk["registered"] else trunk["detail"])
            for trunk in status["trunks"]
        ]
        unseen |= {each.key for each in trunks if not status["ready"] or each.fault == WAITS_FOR_CALLS}
        unseen |= {"calls"} if _is_deaf(status) else set()  # The engines' alerts say so.
        whole = [Reading("calls", "", cause), Reading("office", "", self._scrubbed(status["fault"]))]
        whole.append(Reading("clock", "", status["clock"]))
        return [*self._storage, *trunks, *_engines(status), *whole], unseen

    def _scrubbed(self, fault: str | None) -> str | None:
        """A mistake in a file may be quoted, and this leaves the box."""
        return fault and Scrubber(self._office.secrets.values()).text(fault)

    def _note(self, readings: list[Reading], unseen: set[str], span_s: float, after_s: float) -> None:
        before = self._cases.troubled
        self._cases.note(readings, unseen, Now(time.time(), time.monotonic()), span_s, after_s)
        for reading in readings:
            if reading.key in self._cases.troubled - before:
                log.error("%(summary)s: %(detail)s", described(reading))
        self._herald.send_what_is_owed(self._office.settings)

    async def _can_answer(self) -> bool:
        is_reached = any(trunk["registered"] for trunk in self._status["trunks"])
        if not is_reached or self._reception.is_draining:
            return False
        return not await hindrance(self._reception, self._lines)

    async def _part(self) -> None:
        """A daemon whose recogniser does not load stops at once, each time, and so has no time to wait."""
        status = self._status
        is_stillborn = _is_deaf(status) and not self._lines.are_open.is_set()
        if is_stillborn:
            broken = _engines(status, "stt")
            self._note(broken, self._cases.keys - {each.key for each in broken}, 0, 0)
        await self._herald.finish(LAST_WORDS_S if is_stillborn else PARTING_S)
        await self._save()

    async def _save(self) -> None:
        """While the disk takes nothing the cases live in memory, and each look tries again."""
        async with self._saving:
            if (content := self._cases.saved()) != self._saved:
                with contextlib.suppress(OSError, DeskbellError):
                    await asyncio.to_thread(write_private, self._data, FILE_NAME, content)
                    self._saved = content


def _recalled(path: Path) -> Cases:
    try:
        return Cases(path.read_bytes())
    except FileNotFoundError:
        return Cases()
    except (OSError, ValueError, msgspec.DecodeError) as error:
        log.warning("Cannot read %s, so an alert may be sent again: %s", path, error)
        return Cases()


def _storage(data: Path, troubled: set[str]) -> list[Reading]:
    return [vitals.disk(data, troubled), *vitals.records(data, troubled)]


def _engines(status: Status, role: str | None = None) -> list[Reading]:
    return [
        Reading("engine", f"{engine['name']} ({engine['role']})", engine["detail"])
        for engine in status["engines"]
        if role in (None, engine["role"])
    ]


def _is_deaf(status: Status) -> bool:
    recognisers = _engines(status, "stt")
    return bool(recognisers) and all(each.fault for each in recognisers)
