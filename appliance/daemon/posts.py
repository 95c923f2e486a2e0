"""The office's agents at their posts: what all of an agent's calls share, and a seat for each call."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from appliance.config.office import Office
from appliance.config.templates import Blanks
from appliance.conversation.desk import CallFacts, Desk
from appliance.conversation.phonebook import Phonebook
from appliance.conversation.routing.router import Router
from appliance.daemon.aide import Aide
from appliance.daemon.meaning import Meaning
from appliance.daemon.models import AgentEngines, Models
from appliance.daemon.speech import Mute, Speech
from appliance.store.reader import Record
from appliance.tools.errors import StepError


@dataclass
class Post:
    router: Router
    phonebook: Phonebook
    engines: AgentEngines
    aide: Aide
    speech: Speech


@dataclass(frozen=True)
class Seat:
    """One agent on one call."""

    agent_id: str
    desk: Desk
    post: Post


class Posts:
    def __init__(self, office: Office, models: Models, meaning: Meaning) -> None:
        self.office, self._models, self._meaning = office, models, meaning
        self._posts: dict[str, Post] = {}
        self._voices: dict[str, Speech] = {}

    def __getitem__(self, agent_id: str) -> Post:
        if agent_id not in self._posts:
            router = self._meaning.router(self.office.agents[agent_id], self.office.libraries[agent_id])
            self._posts[agent_id] = self._post(agent_id, router, self._phonebook(agent_id))
        return self._posts[agent_id]

    async def fill(self, *, gives_way: bool) -> None:
        """Off the event loop. It takes every core, unless it `gives_way` to calls."""
        scheduler = self._models.scheduler if gives_way else None
        for agent_id, agent in self.office.agents.items():
            if agent_id not in self._posts:
                library = self.office.libraries[agent_id]
                router = await self._meaning.router_in_the_background(agent, library, scheduler)
                phonebook = await asyncio.to_thread(self._phonebook, agent_id)
                self._posts.setdefault(agent_id, self._post(agent_id, router, phonebook))

    def give_voice(self, agent_id: str, voice: Speech) -> None:
        self._voices[agent_id] = voice
        if agent_id in self._posts:
            self._posts[agent_id].speech = voice

    def vacate(self) -> None:
        """The routers are large, and would otherwise wait for the collector of cycles."""
        self._posts.clear()

    def seat(self, agent_id: str, facts: CallFacts, userdata: Blanks | None = None) -> Seat:
        office, post = self.office, self[agent_id]
        agent, library = office.agents[agent_id], office.libraries[agent_id]
        userdata = Blanks() if userdata is None else userdata
        return Seat(
            agent_id,
            Desk(office.settings, agent, library, post.router, post.phonebook, facts, userdata),
            post,
        )

    def seat_afterwards(self, agent_id: str, record: Record, stored: Mapping[str, Any]) -> Seat:
        """For work on a call that is over. `stored` has its `userdata`, `outputs` and perhaps `vars`."""
        if agent_id not in self.office.agents:
            raise StepError(f"the office no longer has the agent {agent_id}")
        began = datetime.fromisoformat(record["started_at"]).astimezone(self.office.settings.zone)
        given = stored.get("vars", {})
        facts = CallFacts(record["channel"], record["from"], record["to"], began, record["direction"], given)
        visitor = next((turn["visitor"] for turn in record["transcript"] if "visitor" in turn), "")
        seat = self.seat(agent_id, replace(facts, visitor=visitor), Blanks(stored["userdata"]))
        seat.desk.outputs.update(stored["outputs"] | record["extracted"])
        return seat

    def _phonebook(self, agent_id: str) -> Phonebook:
        return Phonebook(self.office.libraries[agent_id].directory, self.office.agents[agent_id].pack)

    def _post(self, agent_id: str, router: Router, phonebook: Phonebook) -> Post:
        agent, directory = self.office.agents[agent_id], self.office.libraries[agent_id].directory
        names = [name for entry in directory for name in (entry.name, *entry.aliases)]
        engines = self._models.for_agent(agent, [*agent.vocabulary, *names])
        return Post(router, phonebook, engines, Aide(agent, self._models), self._voices.get(agent_id, Mute()))
