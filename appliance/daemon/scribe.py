"""Has a caller's speech transcribed and assessed, and tells the conversation what comes back."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from appliance.conversation import events as e
from appliance.daemon.ear import Ear
from appliance.daemon.jobs import Jobs
from appliance.daemon.models import AgentEngines
from appliance.daemon.notes import TurnNotes
from appliance.engines.scheduler import Priority


@dataclass(frozen=True)
class Scribe:
    ear: Ear
    engines: AgentEngines
    jobs: Jobs
    notes: TurnNotes
    tell: Callable[[e.Event], None]
    on_words: Callable[[str, float], None]

    def do(self, action: e.ForEar) -> None:
        """A stretch has one job at a time, which goes by its start."""
        match action:
            case e.Transcribe(span):
                self.jobs.start(span.start, self._transcribe(span))
            case e.Withdraw(span):
                self.jobs.cancel(span.start)
            case e.Glance(span) if self.engines.can_read_along:
                self.jobs.start(span.start, self._peek(span, Priority.BACKGROUND))
            case e.Peek(span):
                self.jobs.start("peek", self._peek(span, Priority.WAITING))
            case e.Assess(span):
                self.jobs.start("intonation", self._assess(span))
            case e.MeetVoice():
                self.ear.meet_a_new_voice()

    async def _transcribe(self, span: e.Span) -> None:
        began = time.perf_counter()
        text = await self.engines.transcribe(self.ear.clip(span))
        self.notes.spent("stt", began)
        self.ear.learn(span, text)
        self.on_words(text, span.start)
        self.tell(e.Transcribed(span, text))

    async def _peek(self, span: e.Span, priority: Priority) -> None:
        self.tell(e.Transcribed(span, await self.engines.transcribe(self.ear.clip(span), priority)))

    async def _assess(self, span: e.Span) -> None:
        self.tell(e.Assessed(span, await self.engines.senses.sounds_finished(self.ear, span)))
