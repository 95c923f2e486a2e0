"""Carries out the outbox's jobs, each at least once, and retries those that may yet succeed."""

import asyncio
import contextlib
import logging
import sqlite3
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial

from appliance.log_context import for_call
from appliance.store import outbox, presence
from appliance.store.outbox import Job
from appliance.store.writer import Store
from appliance.tools.errors import StepError

log = logging.getLogger(__name__)

Handler = Callable[[Job], Awaitable[None]]
Outcome = Callable[[sqlite3.Connection], None]

LOOK_EVERY_S = 2.0  # for retries that have come due, and for jobs that another process has added
SWEEP_EVERY_S = 3600
FIRST_PAUSE_S, LONGEST_PAUSE_S = 5, 900
LONGEST_PAUSE_ASKED_S = 6 * 3600
# A job is given up once both have passed, so neither a clock set forward nor a run of restarts ends it early.
PATIENCE, FEWEST_ATTEMPTS = timedelta(days=5), 50
AT_ONCE = 4  # for each kind and destination
ONE_AT_A_TIME = ("wrap_up",)  # it keeps the language model busy


class NotNowError(StepError):
    """The other side has said how long to stay away."""

    def __init__(self, cause: str, seconds: float) -> None:
        super().__init__(cause, may_pass=True)
        self.seconds = seconds


class Courier:
    """A handler that returns is done. StepError(may_pass=True) is retried, and any other error gives up."""

    def __init__(self, store: Store, handlers: Mapping[str, Handler]) -> None:
        self._store, self._handlers = store, handlers
        self._woken = asyncio.Event()
        self._running: dict[asyncio.Task[None], Job] = {}

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        """For ever. What is cut short by cancelling it is tried again by the next courier."""
        folder = await self._store.transact(presence.folder_of)
        swept: float | None = None

        def look(db: sqlite3.Connection, name: str, busy: Counter[tuple[str, str]], sweep: bool) -> list[Job]:
            if swept is None:
                outbox.make_all_due(db)
            if sweep:
                presence.sweep(folder)
            for other in outbox.couriers(db):
                if other != name and presence.is_gone(folder, other):
                    outbox.take_back(db, other)
            return [
                outbox.claim(db, job.id, name)
                for kind in self._handlers
                for to in outbox.destinations(db, kind)
                for job in outbox.due(db, kind, to, time.monotonic(), max(0, _width(kind) - busy[kind, to]))
            ]

        async with self._on_duty() as name:
            while True:
                self._woken.clear()
                sweep = swept is None or time.monotonic() - swept > SWEEP_EVERY_S
                # The store logs a full disk, and the jobs are still there once it has room.
                with contextlib.suppress(sqlite3.Error):
                    self._start(
                        await self._store.transact(partial(look, name=name, busy=self._busy(), sweep=sweep))
                    )
                    swept = time.monotonic() if sweep else swept
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_EVERY_S):
                        await self._woken.wait()

    async def drain(self, call_ids: Collection[str]) -> None:
        """In place of `run`: one attempt at all that is due for these calls, and at what those jobs add."""
        tried: set[int] = set()

        def look(db: sqlite3.Connection, name: str, busy: Counter[tuple[str, str]]) -> list[Job]:
            claimed = []
            for job in outbox.due_in_calls(db, call_ids, time.monotonic()):
                lane = job.kind, job.destination
                if job.kind in self._handlers and job.id not in tried and busy[lane] < _width(job.kind):
                    claimed.append(outbox.claim(db, job.id, name))
                    busy[lane] += 1
                    tried.add(job.id)
            return claimed

        async with self._on_duty() as name:
            while True:
                self._woken.clear()
                busy = self._busy()
                self._start(await self._store.transact(partial(look, name=name, busy=busy)))
                if not busy:
                    return
                await self._woken.wait()

    @contextlib.asynccontextmanager
    async def _on_duty(self) -> AsyncIterator[str]:
        with presence.present(await self._store.transact(presence.folder_of)) as name:
            try:
                yield name
            finally:
                for task in self._running:
                    task.cancel()
                await asyncio.gather(*self._running, return_exceptions=True)

    def _busy(self) -> Counter[tuple[str, str]]:
        return Counter((job.kind, job.destination) for job in self._running.values())

    def _start(self, jobs: list[Job]) -> None:
        for job in jobs:
            task = asyncio.create_task(self._carry(job), context=for_call(job.call_id))
            self._running[task] = job
            task.add_done_callback(self._make_room)

    def _make_room(self, task: asyncio.Task[None]) -> None:
        del self._running[task]
        self.wake()

    async def _carry(self, job: Job) -> None:
        outcome = await self._attempt(job)
        while True:  # while the disk is full, keeping the claim is what stops it from being sent again
            with contextlib.suppress(sqlite3.Error):
                return await self._store.transact(outcome)
            await asyncio.sleep(FIRST_PAUSE_S)

    async def _attempt(self, job: Job) -> Outcome:
        try:
            await self._handlers[job.kind](job)
        except StepError as error:
            if error.may_pass and not _has_had_its_chances(job):
                pause = pause_after(job.attempts, error.seconds if isinstance(error, NotNowError) else 0)
                log.warning("Job %d (%s) failed: %s. Trying again in %d s.", job.id, job.kind, error, pause)
                return partial(outbox.postpone, id=job.id, error=str(error), until=time.monotonic() + pause)
            log.error("Job %d (%s) is given up: %s", job.id, job.kind, error)
            return partial(outbox.give_up, id=job.id, error=str(error))
        except Exception as error:
            log.exception("Job %d (%s) is given up after an internal error", job.id, job.kind)
            return partial(outbox.give_up, id=job.id, error=f"internal error ({type(error).__name__})")
        if job.error:
            log.info("Job %d (%s) has now gone through.", job.id, job.kind)
        return partial(outbox.finish, id=job.id)


def pause_after(attempts: int, asked: float = 0) -> float:
    doubled = FIRST_PAUSE_S * 2.0 ** min(attempts - 1, 20)
    return max(min(doubled, LONGEST_PAUSE_S), min(asked, LONGEST_PAUSE_ASKED_S))


def _has_had_its_chances(job: Job) -> bool:
    age = datetime.now(UTC) - datetime.fromisoformat(job.created_at)
    return job.attempts >= FEWEST_ATTEMPTS and age >= PATIENCE


def _width(kind: str) -> int:
    return 1 if kind in ONE_AT_A_TIME else AT_ONCE
