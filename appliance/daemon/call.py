"""One call: carries events from its line to its conversation, and does what the conversation asks."""

import asyncio
import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from datetime import datetime, timedelta

from appliance.audio.pcm import Samples
from appliance.config.steps import Handoff
from appliance.conversation import events as e
from appliance.conversation.conversation import Conversation
from appliance.conversation.moves import ToolCall
from appliance.daemon.ear import Ear
from appliance.daemon.jobs import Jobs
from appliance.daemon.line import Line
from appliance.daemon.notes import TurnNotes
from appliance.daemon.posts import Posts, Seat
from appliance.daemon.scribe import Scribe
from appliance.daemon.soundtrack import Soundtrack
from appliance.daemon.speaker import Speaker
from appliance.daemon.speech import Mute
from appliance.daemon.thinker import Thinker
from appliance.daemon.tooling.back_office import BackOffice
from appliance.daemon.tooling.call_tools import CallTools
from appliance.daemon.tooling.wrap_up import Coverage, plan_wrap_up
from appliance.outcomes import Outcome
from appliance.store.writer import CallRecord


class Call:
    def __init__(
        self,
        seat: Seat,
        line: Line,
        ear: Ear | None,
        posts: Posts,
        back_office: BackOffice,
        record: CallRecord,
    ) -> None:
        """A call in text has no ear."""
        self.id, self.line = record.id, line
        self.log = logging.LoggerAdapter(logging.getLogger(__name__), {"CALL_ID": record.id})
        self.on_action: Callable[[e.Action], None] = lambda action: None
        self.on_failure: Callable[[], None] = lambda: self.turn_away("unavailable", "provider_error")
        self.on_words: Callable[[str, float], None] = lambda text, at: None  # as soon as they are transcribed
        self.outcome: Outcome | None = None
        self._ear, self._posts, self._back_office, self._record = ear, posts, back_office, record
        self._opened, self._read_at = time.monotonic(), 0.0
        self.notes = TurnNotes()
        self._speaker = Speaker(line, record, self.notes, self._now)
        self._soundtrack = Soundtrack(line, record)
        self.tools = CallTools(self, posts, back_office.kit, record, self.log)
        self._jobs, self._tool_jobs = Jobs(self._fail, self.id), Jobs(self._fail, self.id)
        self._failed = False
        self._changed = asyncio.Event()
        self._coverage = Coverage()
        self._seat(seat)
        self._jobs.start("speaker", self._speaker.run())

    # From whoever answered

    def ring(self) -> None:
        self._act(self.conversation.ring)

    def greet(self, after_a_failed_transfer: bool = False) -> None:
        self._act(lambda: self.conversation.open(after_a_failed_transfer))

    def turn_away(self, phrase: str, outcome: Outcome) -> None:
        self._act(lambda: self.conversation.turn_away(phrase, outcome))

    def hang_up(self, outcome: Outcome) -> None:
        self.line.hang_up()
        self.end(outcome)

    async def settled(self) -> None:
        """Returns once the next move is the caller's, or the call is over."""
        while not (self.outcome or self.conversation.is_waiting):
            self._changed.clear()
            await self._changed.wait()

    async def ended(self) -> Outcome:
        while not self.outcome:
            self._changed.clear()
            await self._changed.wait()
        return self.outcome

    async def finished(self) -> None:
        """Returns once the call is over and its record is complete."""
        ending = await self.ended()
        await self._jobs.finished()
        await self._tool_jobs.finished()
        if self._ear:
            self._ear.forget()
        outcome = "transferred" if self.tools.transferred else ending
        self._plan_wrap_up()
        self._record.finish(outcome, self._now())
        self._back_office.courier.wake()
        self.log.info("Call ended after %.0f s: %s", self._now(), outcome)

    def abandon_tools(self) -> None:
        self._tool_jobs.cancel_all()

    # From whoever dialled, who has the line until a person is on it

    def adopt(self, ear: Ear) -> None:
        self._ear = ear

    def note(self, role: str, text: str, at: float, **details: bool | str) -> None:
        self._record.turn(self._record.next_position(), role, text, at, **details)

    def step_back(self) -> None:
        """The agent was talking to a machine. It falls silent, and can be told to greet again."""
        self._jobs.cancel("speculation")
        self._speaker.close()
        self.line.flush()
        self.conversation = Conversation(self.seat.desk)
        self.tell(e.Tick())
        self.tools.resume()

    # From the line

    def hear(self, heard: Samples, played: Samples) -> None:
        if self._ear:
            self.notes.heard()
            for sound, at in self._ear.hear(heard, played):
                self.tell(sound, at)
            self.tell(e.Tick())
            self._soundtrack.hear(heard, played, self._talk_s)

    def read(self, text: str, keyed: bool = False) -> None:
        self._read_at = self._now()
        self.tell(e.Typed(text, keyed))

    def key(self, key: str) -> None:
        self.tell(e.Key(key))

    def played(self, mark: int) -> None:
        if self._speaker.played(mark):
            self.tell(e.SentencePlayed())

    def flushed(self, mark: int | None, samples: int) -> None:
        if not self.outcome:
            self._speaker.flushed(mark, samples)

    def end(self, outcome: Outcome, cause: str = "") -> None:
        if self.outcome:
            return
        if cause:
            self._record.explain(cause)
        self.outcome = outcome
        self._record.unanswered(self.seat.agent_id, self.conversation.gaps.found)
        self._soundtrack.close()
        self._speaker.close()
        self._jobs.cancel_all()
        # Tools run on: a message that the caller has confirmed is kept, even if they hang up at once.
        del self._back_office.on_the_line[self.id, self.seat.agent_id]
        self.tools.resume()
        self._jobs.start("closing", self._close(self.conversation.line_dropped(self._now())))
        self._changed.set()

    # From its tools

    @property
    def now(self) -> datetime:
        return self.seat.desk.call.answered_at + timedelta(seconds=self._talk_s)

    def hand_off(self, step: Handoff, call: ToolCall, summary: str) -> None:
        self.log.info("Handed to the agent %s", step.to)
        self._record.unanswered(self.seat.agent_id, self.conversation.gaps.found)
        handover, desk = replace(self.conversation.hand_over(call), summary=summary), self.seat.desk
        del self._back_office.on_the_line[self.id, self.seat.agent_id]
        if step.wrap_up == "last":
            self._coverage = Coverage([], round(self._now(), 2), self.tools.begun)
        self._seat(self._posts.seat(step.to, desk.call, desk.userdata))
        self._act(lambda: self.conversation.take_over(handover, self._talk_s))

    def _seat(self, seat: Seat) -> None:
        self.seat, self.conversation = seat, Conversation(seat.desk)
        self._coverage.seats.append(seat)
        self._plan_wrap_up()
        self._back_office.on_the_line[self.id, seat.agent_id] = self.tools
        self.notes.keeps_reasoning = seat.desk.agent.reasoning == "parsed"
        self._speaker.take_voice(seat.post.speech if self._ear else Mute(), seat.agent_id)
        self._thinker = Thinker(
            seat.post.engines, self.notes, self.tell, self.log, is_live=self._ear is not None
        )

    def _plan_wrap_up(self) -> None:
        plan_wrap_up(self._back_office.kit.store, self.id, self._coverage)

    # The conversation

    def _now(self) -> float:
        return self._ear.seconds if self._ear else time.monotonic() - self._opened

    @property
    def _talk_s(self) -> float:
        """In text, time stands still: nobody is hung up on for typing slowly."""
        return self._ear.seconds if self._ear else 0.0

    def tell(self, event: e.Event, at: float | None = None) -> None:
        at = at or self._talk_s
        self._act(lambda: self.conversation.handle(event, at))

    def _act(self, decide: Callable[[], list[e.Action]]) -> None:
        began = time.perf_counter()
        try:
            for action in decide():
                if isinstance(action, e.Prepare | e.Consult | e.Compose):
                    self.notes.spent("route", began)
                self._do(action)
                self.on_action(action)
            if self._ear:
                self._soundtrack.follow(self.seat.desk.agent, self.conversation, self._talk_s)
        except Exception as error:
            self._fail("conversation", error)
        self._changed.set()

    def _do(self, action: e.Action) -> None:
        match action:
            case _ if self._ear and isinstance(action, e.ForEar):
                engines = self.seat.post.engines
                Scribe(self._ear, engines, self._jobs, self.notes, self.tell, self.on_words).do(action)
            case e.Consult(question):
                self._jobs.start("speculation", self._thinker.choose(question))
            case e.Compose(brief):
                self._jobs.cancel("prime")
                self._jobs.start("speculation", self._thinker.compose(brief))
            case e.Prime(brief):
                self._jobs.start("prime", self._thinker.prime(brief))
            case e.Summarise(brief):
                self._jobs.start("summary", self._thinker.summarise(brief))
            case e.Prepare(sentences):
                self._jobs.start("speculation", self._speaker.prepare(sentences))
            case e.Abandon():
                self._jobs.cancel("speculation")
            case e.Heard(text, span, keyed):
                self.log.debug("Caller: %s", text)
                self.notes.caller_ended(span.end if self._ear else self._read_at)
                self.note("caller", text, span.start or self._now(), **({"keyed": True} if keyed else {}))
            case e.Say(sentences, by):
                self.log.debug("Agent (%s): %s", by, " ".join(sentences))
                self._speaker.say(action)
            case e.StopSpeaking():
                self._speaker.stop()
            case e.RunTool(call):
                self._tool_jobs.start(object(), self._run_tool(call))
            case e.Resume(call):
                self.tools.resume(call)
            case e.LookUp(query):
                self._jobs.start("calendar", self.tools.look_up(query))
            case e.KeepUnconfirmed(call):
                self._tool_jobs.start(object(), self.tools.keep_unconfirmed(call))
            case e.HangUp(outcome):
                self.hang_up(outcome)

    async def _run_tool(self, call: ToolCall) -> None:
        await self.tools.run(call)
        if self.seat.desk.userdata or self.seat.desk.outputs:
            self._plan_wrap_up()

    async def _close(self, spans: list[e.Span]) -> None:
        transcripts: dict[e.Span, str] = {}
        try:
            for span in spans:
                transcripts[span] = (
                    await self.seat.post.engines.transcribe(self._ear.clip(span)) if self._ear else ""
                )
        finally:
            self._act(lambda: self.conversation.close(transcripts))

    def _fail(self, job: Hashable, error: BaseException) -> None:
        # The error's own text may quote the caller, so it stays out of the default log.
        self.log.error("The call failed with %s; run with --verbose for details", type(error).__name__)
        self.log.debug("Details:", exc_info=error)
        first_failure, self._failed = not self._failed, True
        if self.outcome:
            return
        if first_failure:
            if job == "speaker":  # The apology is stored, so it can be played without a voice.
                self._speaker.stop()
                self._jobs.start("speaker", self._speaker.run())
            self.on_failure()
        else:
            self.hang_up("provider_error")
