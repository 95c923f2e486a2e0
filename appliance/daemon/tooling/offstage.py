"""The scene of a tool that has no caller to talk to."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from appliance.config.agent import Agent
from appliance.config.steps import Handoff, Transfer
from appliance.config.tool import Tool
from appliance.daemon.aide import transcript
from appliance.daemon.posts import Posts, Seat
from appliance.outcomes import Outcome
from appliance.store import clock, reader
from appliance.store.writer import Store
from appliance.tools.errors import StepError
from appliance.tools.work import Work


class Offstage:
    has_spoken = has_transferred = False
    _started_by = ""  # the caller's words

    def __init__(self, work: Work, tool: Tool, seat: Seat, posts: Posts, store: Store) -> None:
        self._work, self._tool, self._seat, self._posts, self._store = work, tool, seat, posts, store
        self._desk, self._aide = seat.desk, seat.post.aide

    @property
    def agent(self) -> Agent:
        return self._desk.agent

    @property
    def values(self) -> Mapping[str, Any]:
        return self._desk.values

    @property
    def now(self) -> datetime:
        return clock.read(self._store.folder).now.astimezone(self._desk.settings.zone)

    @property
    def callers_name(self) -> str | None:
        return None

    async def callers_words(self, with_keys: bool = True) -> list[str]:
        return transcript.callers_words(await self.record(), with_keys)

    async def record(self) -> reader.Record:
        return await self._store.transact(lambda db: reader.record_of(db, self._work.call_id))

    async def record_fields(self) -> dict[str, Any]:
        record = await self.record()
        heard = [turn["text"] for turn in record["transcript"] if turn["role"] == "caller"]
        return {
            "id": record["id"],
            "heard": heard[-1] if heard else None,
            "transcript": "\n".join(f"{turn['role']}: {turn['text']}" for turn in record["transcript"]),
            "summary": record["summary"],
            "outcome": record["outcome"],
            "duration": round(record["duration_s"]),
        }

    async def objection(self, args: Mapping[str, Any]) -> str | None:
        if not any(each and each.rules for each in (self.agent.guardrails, self._tool.guardrails)):
            return None
        record = await self.record()
        return await self._aide.objection(
            self._desk, self._work.tool, self._tool, args, record, self._started_by
        )

    async def ask_agent(self, agent_id: str, question: str) -> str:
        other = self._posts.seat(agent_id, self._desk.call, self._desk.userdata)
        return await other.post.aide.answer(other.desk, question, self.now)

    async def transfer(self, step: Transfer, values: Mapping[str, Any]) -> None:
        raise StepError("there is no caller left to transfer")

    async def press(self, keys: str) -> None:
        raise StepError("there is no call left to press keys on")

    async def ask_page(self, function: str, given: bytes) -> Any:
        raise StepError("a browser step works only in a call from the widget")

    async def hand_off(self, step: Handoff) -> None:
        raise StepError("there is no caller left to hand off")

    # Talk, which nobody is there to hear

    def say(self, template: str, values: Mapping[str, Any]) -> None: ...

    async def say_in_own_words(self, instructions: str) -> None: ...

    async def tell_result(self, results: list[Any], published: Mapping[str, Any]) -> None: ...

    async def heard_out(self) -> None: ...

    def note(self, text: str, for_this_turn: bool = False) -> None: ...

    async def fill_outputs(self) -> None: ...

    async def end_call(self, outcome: Outcome) -> None: ...
