"""Engines that stand in for one another."""

import asyncio
import contextlib
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence

from appliance.engines.chat import EngineDownError, RefusedError

FIRST_REST_S = 1.0
LONGEST_REST_S = 15.0
QUICK_FAILURE_S = 0.5

log = logging.getLogger(__name__)


class Engine(ABC):
    """One that fails is rested, and checked in the background until it is back."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.device: str | None = None  # The one that a local model really runs on, once it is loaded.
        self.fault: str | None = None  # Why it is resting.
        self.failed_quickly = False
        self.is_warm = False
        self._last_refusal: str | None = None
        self._watch: asyncio.Task[None] | None = None

    @abstractmethod
    async def check(self) -> None:
        """Does a little real work. Raises EngineDownError."""

    async def close(self) -> None:
        if self._watch:
            self._watch.cancel()
            await asyncio.wait([self._watch])

    @contextlib.contextmanager
    def attempt(self, faults: list[str]) -> Iterator[None]:
        """Surrounds a use of the engine. A failure is added to `faults` and not raised."""
        began = time.monotonic()
        try:
            yield
        except RefusedError as error:
            faults.append(f"{self.name}: {error}")
            if self._last_refusal != str(error):
                log.warning("%s refused a request: %s", self.name, error)
            self._last_refusal = str(error)
        except EngineDownError as error:
            faults.append(f"{self.name}: {error}")
            self.failed_quickly = time.monotonic() - began < QUICK_FAILURE_S
            if not self.fault:
                log.warning("%s is not answering: %s", self.name, error)
            self.fault = str(error)
            if not self._watch or self._watch.done():
                self._watch = asyncio.create_task(self._check_until_back())
        else:
            self._is_back()

    def _is_back(self) -> None:
        if self.fault:
            log.info("%s is answering again", self.name)
        self.fault = None

    async def _check_until_back(self) -> None:
        rest_s = FIRST_REST_S
        await asyncio.sleep(rest_s)
        while self.fault:
            try:
                with contextlib.suppress(RefusedError):  # A refusal is an answer.
                    await self.check()
            except EngineDownError:
                rest_s = min(2 * rest_s, LONGEST_REST_S)
                await asyncio.sleep(rest_s)
            else:
                self._is_back()


class Chain[Kind: Engine]:
    def __init__(self, engines: Sequence[Kind]) -> None:
        self.engines = engines

    def in_turn(self) -> list[Kind]:
        """Those that are well. Then, as a last resort, those that cost the caller no time to ask again."""
        well = [engine for engine in self.engines if not engine.fault]
        return well + [engine for engine in self.engines if engine.fault and engine.failed_quickly]

    async def first[Result](self, ask: Callable[[Kind], Awaitable[Result]]) -> Result:
        faults: list[str] = []
        for engine in self.in_turn():
            with engine.attempt(faults):
                return await ask(engine)
        raise self.exhausted(faults)

    async def warm_up(self) -> None:
        """Loads the stand-ins too, as a caller would be waiting by the time that they are needed."""
        for engine in self.in_turn():
            if engine.is_warm and not engine.fault:  # for another agent, or for the edition before
                continue
            with engine.attempt([]):
                await engine.check()
                engine.is_warm = True

    def exhausted(self, faults: Sequence[str] = ()) -> EngineDownError:
        resting = [f"{engine.name}: {engine.fault}" for engine in self.engines]
        return EngineDownError("\n".join(faults or resting) or "no engine is configured")
