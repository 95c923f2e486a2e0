"""The small models that listen to every call. Each is loaded when it is first needed."""

from functools import cached_property

from appliance.audio.pcm import silence
from appliance.config.listening import Listening
from appliance.conversation.events import Span
from appliance.daemon.ear import Ear
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.intonation import HEARD_S, Intonation
from appliance.engines.scheduler import Priority, Scheduler
from appliance.engines.vad import Vad
from appliance.engines.voiceprint import Voiceprinter


class Senses:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    async def warm_up(self, settings: Listening) -> None:
        self.ear(settings)
        if settings.second_check:
            await self._scheduler.run(Priority.BACKGROUND, lambda: self._intonation.finished(silence(1)))

    def ear(self, settings: Listening, anticipates: bool = False) -> Ear:
        voiceprinter = None if settings.other_voices == "off" else self._voiceprinter
        ear = Ear(settings, self._vad, voiceprinter, anticipates)
        ear.on_speech = self._scheduler.expect_work
        return ear

    async def sounds_finished(self, ear: Ear, turn: Span) -> float:
        samples = ear.clip(Span(max(turn.start - 0.2, turn.end - HEARD_S), ear.seconds))
        return await self._scheduler.run(Priority.SPECULATIVE, lambda: self._intonation.finished(samples))

    @cached_property
    def _vad(self) -> Vad:
        return Vad(installed_path(default_for("vad")))

    @cached_property
    def _voiceprinter(self) -> Voiceprinter:
        return Voiceprinter(installed_path(default_for("speaker")))

    @cached_property
    def _intonation(self) -> Intonation:
        return Intonation(installed_path(default_for("turn")))
