"""Runs the models on the line's clock, so that a minute of a call takes only as long as its work."""

import asyncio
import time
from collections.abc import Callable, Generator

from appliance.engines.scheduler import Priority, Scheduler


class Lockstep(Scheduler):
    """The line stands still while a job runs, and gets the result as much later as the job took."""

    def __init__(self, job_s: float | None = None) -> None:
        """With `job_s`, every job counts as that long, whatever else the machine is doing."""
        super().__init__()
        self.is_on = False  # off during warm-up, when no line keeps the time
        self._job_s = job_s
        self._now = self._free_at = 0.0
        self._ticked = asyncio.Event()

    async def tick(self, seconds: float) -> None:
        self._now += seconds
        self._ticked.set()
        self._ticked.clear()
        for _ in range(6):  # A result passes through a few tasks on its way to the line.
            await asyncio.sleep(0)

    async def run[Result](self, priority: Priority, job: Callable[[], Result]) -> Result:
        if not self.is_on:
            return await super().run(priority, job)
        while self._now < self._free_at:
            await self._ticked.wait()
        if self._job_s:
            await self._take(self._job_s, priority)
            return job()
        began = time.perf_counter()
        result = job()
        await self._take(time.perf_counter() - began, priority)
        return result

    async def _take(self, seconds: float, priority: Priority) -> None:
        done_at = self._free_at = self._now + seconds
        try:
            while self._now < done_at:
                await self._ticked.wait()
        except asyncio.CancelledError:
            if priority == Priority.WAITING:  # a transcription, which stops
                self._free_at = self._now
            raise

    async def run_in_steps[Result](
        self, priority: Priority, steps: Generator[None, None, Result], *, take_turns: bool = False
    ) -> Result:
        def all_at_once() -> Result:
            while True:
                try:
                    next(steps)
                except StopIteration as end:
                    return end.value

        return await self.run(priority, all_at_once)
