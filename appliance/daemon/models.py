"""The engines of one process, which its agents share."""

import asyncio
import contextlib
import copy
import logging
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Self, cast

from appliance.audio.pcm import Samples
from appliance.config.agent import Agent
from appliance.config.engines import Engine as Setting
from appliance.config.engines import Server
from appliance.config.listening import Listening
from appliance.config.settings import Settings
from appliance.conversation.moves import Question
from appliance.conversation.routing import choice
from appliance.daemon.ear import Ear
from appliance.daemon.lineup import Source, lineup, named
from appliance.daemon.senses import Senses
from appliance.engines.catalog import Model
from appliance.engines.chain import Chain, Engine
from appliance.engines.chat import ChatRequest, EngineDownError, Piece
from appliance.engines.hints import Hints
from appliance.engines.kinds import LlmEngine, SttEngine, TtsEngine
from appliance.engines.local import LocalLlm, LocalStt, LocalTts
from appliance.engines.relay import relay
from appliance.engines.remote.llm import RemoteLlm
from appliance.engines.remote.speech import RemoteStt, RemoteTts
from appliance.engines.scheduler import Priority, Scheduler

# A silent server must be found out before the deadline for a choice, or it would never be rested.
SERVER_SHARE_OF_DEADLINE = 0.75

log = logging.getLogger(__name__)


class AgentEngines:
    """What one agent hears and thinks with."""

    def __init__(self, stt: Chain[SttEngine], llm: Chain[LlmEngine], hints: Hints, senses: Senses) -> None:
        self._stt, self._llm, self._hints, self.senses = stt, llm, hints, senses

    async def warm_up(self, shelf: str = "") -> None:
        """Raises DeskbellError if the agent cannot hear. It can answer without a language model."""
        # Loading is mostly one thread's work, so the language model's process loads meanwhile.
        language_models = asyncio.create_task(self._warm_the_language_models(shelf))
        try:
            await self._stt.warm_up()
            await language_models
        finally:
            language_models.cancel()
        recognisers = self._stt.engines
        if all(isinstance(engine, LocalStt) and engine.fault for engine in recognisers):
            raise self._stt.exhausted()

    async def _warm_the_language_models(self, shelf: str) -> None:
        for engine in self._llm.in_turn():
            with engine.attempt([]):
                if isinstance(engine, LocalLlm):
                    await engine.prefill(ChatRequest(choice.PREFIX, shelf=shelf))
                    # What comes off the shelf runs nothing, and a model's first run is slow.
                    await engine.prefill(ChatRequest([*choice.PREFIX, ("user", choice.OPENING)]))
                else:
                    await engine.check()

    @property
    def can_hear(self) -> bool:
        return not all(engine.fault for engine in self._stt.engines)

    @property
    def can_read_along(self) -> bool:
        return self._can_start_early and any(isinstance(llm, LocalLlm) for llm in self._llm.in_turn()[:1])

    @property
    def _can_start_early(self) -> bool:
        """Most early starts are false ones. A server would work on each to its end, and may charge for it."""
        return any(engine.can_be_stopped for engine in self._stt.in_turn()[:1])

    def ear(self, settings: Listening) -> Ear:
        return self.senses.ear(settings, anticipates=self._can_start_early)

    async def transcribe(self, samples: Samples, priority: Priority = Priority.WAITING) -> str:
        return await self._stt.first(lambda engine: engine.transcribe(samples, self._hints, priority))

    async def choose(self, question: Question, deadline_s: float | None) -> int | None:
        """The option that the language model picks, if there is a model and it is sure in time."""
        text, options = choice.prompt(question)
        patience_s = deadline_s and deadline_s * SERVER_SHARE_OF_DEADLINE
        try:
            async with asyncio.timeout(deadline_s):
                weights = await self._llm.first(
                    lambda llm: llm.weigh(choice.PREFIX, text, options, patience_s)
                )
        except TimeoutError:
            log.warning("Asking the caller instead of the language model, which is too slow")
            return None
        except EngineDownError:  # The chain has logged it.
            return None
        return choice.chosen_option(weights) if weights else None

    def reply(self, request: ChatRequest, priority: Priority) -> AsyncGenerator[Piece]:
        """Raises EngineDownError when no model can answer. Closing it stops the model."""
        return relay(self._llm, request, priority)

    async def prefill(self, request: ChatRequest) -> None:
        """Has the local model read the conversation ahead of time. A stand-in reads only the instructions."""
        instructions = list(takewhile(lambda message: message[0] == "system", request.messages))
        for place, engine in enumerate(self._llm.in_turn()):
            with contextlib.suppress(EngineDownError):  # The next reply will find out, and say so.
                await engine.prefill(replace(request, messages=instructions) if place else request)


class Models:
    def __init__(self, settings: Settings) -> None:
        self.scheduler = Scheduler()
        self.senses = Senses(self.scheduler)
        self._settings = settings
        self._loaded: dict[object, Engine] = {}  # for every version of the office
        self._engines: dict[object, Engine] = {}

    def under(self, settings: Settings) -> Self:
        """For another version of the office. An engine that both name is loaded once."""
        other = copy.copy(self)
        other._settings, other._engines = settings, {}
        return other

    async def keep_only(self, users: Iterable[Self]) -> None:
        unused = self._loaded.keys() - {key for user in users for key in user._engines}
        await asyncio.gather(*[self._loaded.pop(key).close() for key in unused])

    def for_agent(self, agent: Agent, vocabulary: Sequence[str] = ()) -> AgentEngines:
        wanted = lineup(agent, self._settings)
        stt: Chain[SttEngine] = self._chain(wanted.stt, wanted.device, LocalStt, RemoteStt)
        hints = Hints(agent.language, tuple(vocabulary))
        return AgentEngines(stt, self.language_models(agent), hints, self.senses)

    def language_models(self, agent: Agent, own: Sequence[Setting] = ()) -> Chain[LlmEngine]:
        """The agent's, unless one of its settings names its `own`."""
        wanted = lineup(agent, self._settings)
        return self._chain(named(own) or wanted.llm, wanted.device, LocalLlm, RemoteLlm)

    def voices(self, agent: Agent) -> Chain[TtsEngine]:
        wanted = lineup(agent, self._settings)
        return self._chain(wanted.tts, wanted.device, LocalTts, RemoteTts)

    def in_use(self) -> list[tuple[str, Engine]]:
        """Each engine that an agent has, with its role."""
        roles = {"stt": SttEngine, "tts": TtsEngine, "llm": LlmEngine}
        return [
            (role, each)
            for role, kind in roles.items()
            for each in self._engines.values()
            if isinstance(each, kind)
        ]

    async def close(self) -> None:
        await self.keep_only(())
        self.scheduler.close()

    def _chain[Kind: Engine](
        self,
        sources: Sequence[Source],
        device: str,
        local: Callable[[Model | Path, str, Scheduler], Kind],
        remote: Callable[[Server], Kind],
    ) -> Chain[Kind]:
        engines = []
        for source in dict.fromkeys(sources):
            key = (remote, source) if isinstance(source, Server) else (local, source, device)
            if key not in self._loaded:
                self._loaded[key] = (
                    remote(source) if isinstance(source, Server) else local(source, device, self.scheduler)
                )
            engines.append(cast(Kind, self._engines.setdefault(key, self._loaded[key])))
        return Chain(engines)
