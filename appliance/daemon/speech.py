"""An agent's voice: from a written sentence to sound, by way of the cache."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache, partial
from typing import Protocol

from appliance.audio import pcm
from appliance.config.agent import Agent
from appliance.config.settings import Settings
from appliance.daemon.models import Models
from appliance.engines.kinds import TtsEngine
from appliance.engines.local import LocalTts
from appliance.engines.scheduler import Priority
from appliance.errors import DeskbellError
from appliance.language import phrasing
from appliance.language.spoken import Pronouncer
from appliance.store.cache import Cache


class Speech(Protocol):
    async def sound(self, sentence: str, priority: Priority) -> bytes: ...

    def in_parts(self, sentence: str) -> list[str]:
        """Cut, if need be, so that each part can be synthesised while those before it play."""


class Mute:
    """The voice of a call in text."""

    async def sound(self, sentence: str, priority: Priority) -> bytes:
        return b""

    def in_parts(self, sentence: str) -> list[str]:
        return [sentence]


class AgentVoice:
    def __init__(self, agent: Agent, settings: Settings, models: Models, cache: Cache) -> None:
        self._voices = models.voices(agent)
        if not self._voices.engines:
            raise DeskbellError(
                f"The catalog has no voice for the language '{agent.language}'. "
                "Name a Piper voice's file or a server in 'engines: tts'."
            )
        self._language, self._speed = agent.language, agent.speed
        self._zone, self._cache = settings.zone, cache
        self._pronouncer_on = lru_cache(1)(partial(Pronouncer, agent.pack, settings.country, agent.pronounce))

    async def synthesise_ahead(self, sentences: Sequence[str]) -> None:
        """Raises DeskbellError if the agent has no voice that works."""
        await self._voices.warm_up()
        if all(isinstance(voice, LocalTts) and voice.fault for voice in self._voices.engines):
            raise self._voices.exhausted()
        for sentence in sentences:
            await self._sound(self._pronounce(sentence), Priority.BACKGROUND, keep=True)
            await asyncio.sleep(0)  # Those in the cache await nothing, and calls may be in progress.

    async def sound(self, sentence: str, priority: Priority) -> bytes:
        return await self._sound(self._pronounce(sentence), priority, keep=False)

    def in_parts(self, sentence: str) -> list[str]:
        return phrasing.in_parts(sentence, self._pronounce, self._is_ready)

    def _is_ready(self, text: str) -> bool:
        return bool(self._in_the_first_voice(self._pronounce(text)))

    def _in_the_first_voice(self, spoken: str) -> bytes | None:
        return self._cache.get(self._maker(self._voices.engines[0]), spoken)

    def _pronounce(self, sentence: str) -> str:
        """Whether a date's year is spoken depends on today's, which may have been 1970 at the start."""
        return self._pronouncer_on(datetime.now(self._zone).date())(sentence)

    async def _sound(self, spoken: str, priority: Priority, *, keep: bool) -> bytes:
        async def speak(voice: TtsEngine) -> bytes:
            if ready := self._cache.get(self._maker(voice), spoken):
                return ready
            sound = pcm.to_bytes(await voice.speak(spoken, self._language, self._speed, priority))
            if keep:  # Under the voice that really spoke it, which may be a stand-in.
                self._cache.put(self._maker(voice), {spoken: sound})
            return sound

        return self._in_the_first_voice(spoken) or await self._voices.first(speak)

    def _maker(self, voice: TtsEngine) -> str:
        return f"{voice.fingerprint} in {self._language} at {self._speed}"
