"""Decides what runs on the cores. Two models at once are slower than one after the other."""

import asyncio
import itertools
import queue
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from enum import IntEnum
from typing import Any

# A turn is a run of jobs with short gaps between them. Idle work in each gap would delay each job.
QUIET_S = 0.25
_HOUSEKEEPING = -1


class Priority(IntEnum):
    WAITING = 0  # a caller is waiting for it
    SPECULATIVE = 1
    BACKGROUND = 2
    IDLE = 3  # for a call that is over


class Scheduler:
    def __init__(self) -> None:
        self._jobs: queue.PriorityQueue[tuple[int, int, Future[Any], Callable[[], Any] | None]]
        self._jobs = queue.PriorityQueue()
        self._order = itertools.count()
        self._quiet_at = 0.0
        self._arrived = threading.Event()
        self._thread = threading.Thread(target=self._work, name="models", daemon=True)
        self._thread.start()

    async def run[Result](self, priority: Priority, job: Callable[[], Result]) -> Result:
        """Cancelling drops a job that has not begun. One that has runs on, so keep jobs short."""
        future: Future[Result] = Future()
        self._put(priority, next(self._order), future, job)
        return await asyncio.wrap_future(future)

    async def run_in_steps[Result](
        self, priority: Priority, steps: Generator[None, None, Result], *, take_turns: bool = False
    ) -> Result:
        """Runs a long job a step at a time. More urgent jobs go between its steps, and less urgent ones
        never do. Its equals wait, unless it is to take turns with them."""
        place = next(self._order)
        outcome: Future[Result] = Future()

        # Each step queues the next itself. A trip through the event loop would let any other job in.
        def step() -> None:
            if outcome.cancelled():
                return
            try:
                next(steps)
            except Exception as end:
                if not outcome.set_running_or_notify_cancel():
                    return
                if isinstance(end, StopIteration):
                    outcome.set_result(end.value)
                else:
                    outcome.set_exception(end)
            else:
                self._put(priority, next(self._order) if take_turns else place, Future(), step)

        self._put(priority, place, Future(), step)
        try:
            return await asyncio.wrap_future(outcome)
        finally:
            outcome.cancel()
            self.abandon(steps)

    def expect_work(self) -> None:
        """Holds idle work back for a moment."""
        self._quiet_at = time.monotonic() + QUIET_S

    async def between_jobs(self) -> None:
        """Returns when the running job has ended, however many wait."""
        future: Future[None] = Future()
        self._put(_HOUSEKEEPING, next(self._order), future, lambda: None)
        await asyncio.wrap_future(future)

    def abandon(self, steps: Generator[Any, None, Any]) -> None:
        """Closes a job on the worker's thread, since a step may still be running there."""
        self._put(_HOUSEKEEPING, next(self._order), Future(), steps.close)

    def close(self) -> None:
        """Waits for the running job: a model runtime that is cut off at exit aborts the process."""
        self._put(_HOUSEKEEPING, next(self._order), Future(), None)
        self._thread.join()

    def _put(self, priority: int, place: int, future: Future[Any], job: Callable[[], Any] | None) -> None:
        self._jobs.put((priority, place, future, job))
        self._arrived.set()

    def _work(self) -> None:
        while True:
            self._arrived.clear()
            priority, _, future, job = entry = self._jobs.get()
            if job is None:
                return
            if priority == Priority.IDLE and (wait_s := self._quiet_at - time.monotonic()) > 0:
                self._jobs.put(entry)
                self._arrived.wait(wait_s)
                continue
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)
            if _HOUSEKEEPING < priority < Priority.IDLE:
                self.expect_work()
