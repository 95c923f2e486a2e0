"""One version of an office, with all that is made from it."""

import asyncio
import contextlib
import shutil
from collections.abc import Coroutine, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from appliance.conversation.conversation import Conversation
from appliance.conversation.desk import CallFacts
from appliance.conversation.events import Prime
from appliance.conversation.script import fixed_sentences
from appliance.daemon.models import Models
from appliance.daemon.posts import Posts, Seat
from appliance.daemon.soundtrack import make_sounds
from appliance.daemon.speech import AgentVoice
from appliance.daemon.thinker import chat_request
from appliance.daemon.tooling.back_office import BackOffice
from appliance.engines.llm import shelf
from appliance.store.cache import FILE_NAME, Cache
from appliance.store.recordings import RESERVE_BYTES

SHELF = f"{FILE_NAME}.prompt"  # Like the cache, it is made from no caller's words, and is in no backup.


@dataclass(eq=False)
class Edition:
    models: Models
    posts: Posts
    back_office: BackOffice
    cache: Cache
    data: Path
    call_ids: set[str] = field(default_factory=set)  # of its calls, until the work on each is done
    holders: int = 0

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keeps it open, though another takes its place."""
        self.holders += 1
        try:
            yield
        finally:
            self.holders -= 1

    def give_voices(self) -> dict[str, AgentVoice]:
        office, voices = self.posts.office, {}
        for agent_id, agent in office.agents.items():
            voices[agent_id] = AgentVoice(agent, office.settings, self.models, self.cache)
            self.posts.give_voice(agent_id, voices[agent_id])
        return voices

    async def warm_up(self) -> None:
        """Does now everything that would otherwise keep the first caller waiting."""
        # Loading a model is mostly one thread's work.
        await _together(self._warm_the_engines(), self._prepare_the_words(self.give_voices()))
        for agent_id in self.posts.office.agents:
            seat = self._seat(agent_id)
            await seat.post.aide.warm_up()
            for action in Conversation(seat.desk).open():
                if isinstance(action, Prime):  # most of it is the same for every call
                    await seat.post.engines.prefill(chat_request(action.brief))
        await asyncio.to_thread(self.cache.drop_unused)

    async def _warm_the_engines(self) -> None:
        engines = [self.models.for_agent(agent) for agent in self.posts.office.agents.values()]
        prompts = await asyncio.to_thread(_shelf_in, self.data)
        for each in engines:
            await each.warm_up(prompts)

    async def _prepare_the_words(self, voices: dict[str, AgentVoice]) -> None:
        agents = self.posts.office.agents
        await asyncio.to_thread(make_sounds, agents.values())
        await self.posts.fill(gives_way=False)
        for agent_id, voice in voices.items():
            await self.models.senses.warm_up(agents[agent_id].listening)
            await voice.synthesise_ahead(await asyncio.to_thread(fixed_sentences, self._seat(agent_id).desk))

    def _seat(self, agent_id: str) -> Seat:
        now = datetime.now(self.posts.office.settings.zone)
        return self.posts.seat(agent_id, CallFacts("sip", "", "", now))


def _shelf_in(data: Path) -> str:
    """Empty if the disk is nearly full, or failing."""
    with contextlib.suppress(OSError):
        shelf.weed(stem := data.absolute() / SHELF)
        if shutil.disk_usage(data).free >= RESERVE_BYTES:
            return str(stem)
    return ""


async def _together(*work: Coroutine[None, None, None]) -> None:
    """The first to fail stops the others, and its error is raised as it is."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
