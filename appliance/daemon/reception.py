"""An office made ready to take calls, on any kind of line."""

import contextlib
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from appliance.audio.pcm import Samples
from appliance.config.office import Office
from appliance.config.sip import Trunk
from appliance.conversation.desk import CallFacts
from appliance.conversation.listener import Listener
from appliance.conversation.routing.router import Router
from appliance.daemon.call import Call
from appliance.daemon.ear import clips_in
from appliance.daemon.edition import Edition
from appliance.daemon.editions import Editions
from appliance.daemon.line import Line
from appliance.daemon.models import Models
from appliance.daemon.posts import Posts
from appliance.daemon.tooling.back_office import BackOffice
from appliance.daemon.tooling.wrap_up import Coverage, plan_wrap_up
from appliance.language.digits import e164
from appliance.outcomes import Outcome
from appliance.store import clock
from appliance.store.cache import Cache
from appliance.store.writer import CallRecord, Store


class Reception:
    def __init__(self, editions: Editions, fixed: Edition | None = None) -> None:
        """Without a `fixed` edition, it is always the office's newest."""
        self._editions, self._fixed = editions, fixed
        self.store = editions.store
        self.fault: str | None = None  # why the office's files, as they are now, are not in use

    @property
    def office(self) -> Office:
        return self._posts.office

    @property
    def models(self) -> Models:
        return self._edition.models

    @property
    def back_office(self) -> BackOffice:
        return self._edition.back_office

    @property
    def calls(self) -> list[Call]:
        """Those in progress, on any kind of line and with any version of the office."""
        return [call for call in self._editions.calls.values() if not call.outcome]

    @property
    def is_draining(self) -> bool:
        return self._editions.is_draining

    def refuse_new_calls(self) -> None:
        self._editions.is_draining = True

    async def warm_up(self) -> None:
        await self._edition.warm_up()

    async def change_to(self, office: Office) -> None:
        """Returns the moment that new calls meet it. If it raises DeskbellError, nothing has changed."""
        await self._editions.change_to(office)

    def list_trunks(self, trunks: Mapping[str, Trunk]) -> None:
        """Nothing is made from them ahead of time, so they can change within an edition."""
        settings = self.office.settings
        sip = settings.sip.model_copy(update={"trunks": dict(trunks)})
        self._posts.office = replace(self.office, settings=settings.model_copy(update={"sip": sip}))

    def as_it_is(self) -> Reception:
        """One that stays with this version. It must be `held` while anything is awaited."""
        return Reception(self._editions, self._edition)

    def held(self) -> AbstractContextManager[None]:
        return self._edition.held()

    @contextlib.asynccontextmanager
    async def trial(self, office: Office) -> AsyncIterator[Reception]:
        """For a version that callers do not meet. Its speech is made on demand, its bookings go to a
        scratch calendar and its messages nowhere, but its `http` and `run` steps are carried out."""
        edition = await self._editions.trial_of(office)
        with edition.held():
            yield Reception(self._editions, edition)

    async def transcribe_recording(self, agent_id: str, samples: Samples) -> str:
        listening = self.office.agents[agent_id].listening
        engines = self._posts[agent_id].engines
        clips = clips_in(samples, engines.ear(listening), Listener(listening))
        texts = [await engines.transcribe(clip) for clip in clips]
        return " ".join(filter(None, texts))

    def router(self, agent_id: str) -> Router:
        return self._posts[agent_id].router

    def can_hear(self, agent_id: str) -> bool:
        return self._posts[agent_id].engines.can_hear

    def facts(self, channel: str, caller: str, dialled: str, now: datetime | None = None) -> CallFacts:
        settings, reading = self.office.settings, clock.read(self.store.folder)
        return CallFacts(
            channel,
            e164(caller, settings.country) or caller,
            e164(dialled, settings.country) or dialled,
            now or reading.now.astimezone(settings.zone),
            knows_the_time=bool(now or not reading.doubt),
        )

    def connect(self, agent_id: str, facts: CallFacts, line: Line, *, in_text: bool = False) -> Call:
        seat = self._posts.seat(agent_id, facts)
        ear = None if in_text or facts.channel == "text" else seat.post.engines.ear(seat.desk.agent.listening)
        call = Call(seat, line, ear, self._posts, self.back_office, self._record(agent_id, facts))
        self._editions.calls[call.id] = call
        self._editions.assign(call.id, self._edition)
        return call

    def record_unanswered(
        self, agent_id: str, facts: CallFacts, outcome: Outcome, seconds: float = 0
    ) -> None:
        """For a call that the agent never had."""
        record = self._record(agent_id, facts)
        plan_wrap_up(self.store, record.id, Coverage([self._posts.seat(agent_id, facts)]))
        record.finish(outcome, seconds)
        self._editions.assign(record.id, self._edition)

    @property
    def _edition(self) -> Edition:
        return self._fixed or self._editions.current

    @property
    def _posts(self) -> Posts:
        return self._edition.posts

    def _record(self, agent_id: str, facts: CallFacts) -> CallRecord:
        return CallRecord(
            self.store,
            facts.channel,
            facts.caller,
            facts.dialled,
            agent_id,
            facts.answered_at,
            facts.direction,
        )


@contextlib.asynccontextmanager
async def open_reception(
    office: Office, data: Path, *, is_rehearsal: bool = False
) -> AsyncIterator[Reception]:
    async with contextlib.AsyncExitStack() as stack:
        store = stack.enter_context(contextlib.closing(Store(data)))
        cache = stack.enter_context(contextlib.closing(Cache(data)))
        editions = Editions(office, data, store, cache, is_rehearsal)
        stack.push_async_callback(editions.close)
        yield Reception(editions)
