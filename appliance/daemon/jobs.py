"""A call's work in the background, by name."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from appliance.log_context import for_call


class Jobs:
    def __init__(
        self, on_failure: Callable[[Hashable, BaseException], None], call_id: str | None = None
    ) -> None:
        self._on_failure, self._call_id = on_failure, call_id
        self._running: dict[Hashable, asyncio.Task[None]] = {}

    def start(self, name: Hashable, work: Coroutine[Any, Any, None]) -> None:
        """Replaces the job of the same name."""
        self.cancel(name)
        job = self._running[name] = asyncio.create_task(work, context=for_call(self._call_id))
        job.add_done_callback(lambda _: self._reap(name, job))

    def cancel(self, name: Hashable) -> None:
        if job := self._running.pop(name, None):
            job.cancel()

    def cancel_all(self) -> None:
        for job in self._running.values():
            job.cancel()

    async def finished(self) -> None:
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _reap(self, name: Hashable, job: asyncio.Task[None]) -> None:
        if self._running.get(name) is job:
            del self._running[name]
        if not job.cancelled() and (error := job.exception()):
            self._on_failure(name, error)
