"""The scene of a tool that runs during a call."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import Any, Protocol

from appliance.config import templates
from appliance.config.steps import Handoff, Transfer
from appliance.config.tool import Tool
from appliance.conversation import events as e
from appliance.conversation.conversation import Conversation
from appliance.conversation.errands import ANNOUNCE_S
from appliance.conversation.moves import ToolCall
from appliance.conversation.slots.speakable import speakable
from appliance.daemon.aide.transcript import shortened
from appliance.daemon.line import Line, Page
from appliance.daemon.posts import Posts, Seat
from appliance.daemon.tooling import transferring
from appliance.daemon.tooling.offstage import Offstage
from appliance.daemon.transfer_order import TransferOrder
from appliance.engines.chat import EngineDownError
from appliance.outcomes import Outcome
from appliance.store import reader
from appliance.store.writer import CallRecord, Store
from appliance.tools.errors import StepError
from appliance.tools.work import Work

LONGEST_QUOTE = 200  # characters of the caller's words, in an introduction


class Stage(Protocol):
    """A call, as its tools see it."""

    line: Line
    seat: Seat
    conversation: Conversation
    outcome: Outcome | None

    @property
    def now(self) -> datetime: ...

    def tell(self, event: e.Event) -> None: ...

    def hand_off(self, step: Handoff, call: ToolCall, summary: str) -> None: ...


class Onstage(Offstage):
    def __init__(
        self,
        work: Work,
        tool: Tool,
        call: ToolCall,
        stage: Stage,
        posts: Posts,
        store: Store,
        record: CallRecord,
    ) -> None:
        super().__init__(work, tool, stage.seat, posts, store)
        self.call, self._stage, self._record = call, stage, record
        self._started_by = call.request
        self._resumed = asyncio.Event()
        self._has_handed_off = False

    @property
    def _is_alone(self) -> bool:
        return self._has_handed_off or self._stage.outcome is not None

    @property
    def now(self) -> datetime:
        return self._stage.now

    @property
    def callers_name(self) -> str | None:
        return self._stage.conversation.state.caller_name

    async def record(self) -> reader.Record:
        """A transfer, a guardrail or an urgent message must not fail for want of a disk."""
        try:
            return await super().record()
        except sqlite3.Error:
            return self._record.from_memory()

    def resume(self) -> None:
        self._resumed.set()

    def say(self, template: str, values: Mapping[str, Any]) -> None:
        if not self._is_alone:
            self._tell(templates.render(template, self._speakable(values)))

    async def say_in_own_words(self, instructions: str) -> None:
        if self._is_alone:
            return
        notes = list(self._stage.conversation.memory.notes)
        try:
            self._tell(await self._aide.word(self._desk, instructions, await self.record(), notes))
        except EngineDownError as error:
            raise StepError(f"no language model could word the reply: {error}") from error

    async def tell_result(self, results: list[Any], published: Mapping[str, Any]) -> None:
        if not (self._is_alone or self.call.unasked):
            self._tell(
                await self._aide.tell_result(
                    self._desk, self._tool, results, dict(published), await self.record()
                )
            )

    async def prepare_waiting_phrases(self) -> None:
        waiting = self._tool.waiting or self.agent.waiting
        if waiting.by_model and not self.call.unasked:
            await asyncio.sleep(ANNOUNCE_S)  # most tools are done by then
            phrases = await self._aide.waiting_phrases(self._desk, self._tool, waiting)
            self._stage.tell(e.WaitingPhrases(self.call, tuple(phrases)))

    async def heard_out(self, to_leave: bool = False) -> None:
        if not self._is_alone:
            self._resumed.clear()
            self._stage.tell(e.ToolWaits(self.call, to_leave))
            await self._resumed.wait()

    def note(self, text: str, for_this_turn: bool = False) -> None:
        self._stage.tell(e.Noted(text, for_this_turn))

    async def fill_outputs(self) -> None:
        outputs = self._desk.outputs
        outputs.update(await self._aide.outputs(self._desk, await self.record(), outputs, live=True))

    async def transfer(self, step: Transfer, values: Mapping[str, Any]) -> None:
        await self.heard_out(to_leave=True)
        if self._is_alone:
            await super().transfer(step, values)
        desk = self._desk
        listed = transferring.destinations(step, values, desk, self.now)
        if step.routing:
            about = self._tool.argument_of("text", self._work.args) or await self._request()
            listed = [await self._aide.route(desk, step.routing, listed, about)]
        tries = transferring.Tries(self._record, lambda: (self.now - desk.call.answered_at).total_seconds())
        headers, introduction = transferring.headers(step, values), partial(self._introduction, step, values)
        order = TransferOrder(
            step, self._seat, listed, headers, self._tool.urgent, introduction, tries.report
        )
        if not await self._stage.line.transfer(order):
            raise tries.failure()
        self.has_transferred = True
        self._stage.tell(e.ToolEndedCall("transferred"))

    async def press(self, keys: str) -> None:
        await self.heard_out()
        if self._is_alone:
            await super().press(keys)
        await self._stage.line.press(keys)

    async def ask_page(self, function: str, given: bytes) -> Any:
        line = self._stage.line
        return await (line.ask_page if isinstance(line, Page) else super().ask_page)(function, given)

    async def hand_off(self, step: Handoff) -> None:
        if not self._posts.office.agents[step.to].enabled:
            raise StepError(f"the agent {step.to} is disabled")
        summary = ""
        if step.context == "summary":
            summary = await self._aide.summary(self._desk, await self.record(), live=True)
        await self.heard_out(to_leave=True)
        if self._is_alone or self._stage.seat is not self._seat:
            await super().hand_off(step)
        self._stage.hand_off(step, self.call, summary)
        self._has_handed_off = True

    async def end_call(self, outcome: Outcome) -> None:
        await self.heard_out(to_leave=True)
        if not self._is_alone:
            self._stage.tell(e.ToolEndedCall(outcome))

    async def _request(self) -> str:
        """The words that started this tool, and any that it went on to ask for."""
        asked = self.call.request or " ".join(await self.callers_words(with_keys=False))
        more = self._tool.argument_of("text", self._work.args) or ""
        return asked if more in asked else f"{asked} {more}"

    async def _introduction(self, step: Transfer, values: Mapping[str, Any]) -> str:
        """One that the office has written, or has a model write, gives way to the usual one if it fails."""
        desk, args, wanted, line = self._desk, self._work.args, step.introduction, ""
        with contextlib.suppress(templates.RenderError):
            if wanted and wanted.generate:
                instructions, said = templates.render(wanted.generate, values), await self.callers_words()
                line = await self._aide.introduction(desk, instructions, " ".join(said), args)
            elif wanted and wanted.say:
                line = templates.render(wanted.say, self._speakable(values))
        return line.strip() or desk.phrase(
            "briefing_introduction",
            name=self._tool.argument_of("name", args) or self.callers_name,
            number=desk.call.party if desk.call.party.lstrip("+").isdigit() else None,
            words=shortened(await self._request(), LONGEST_QUOTE),
        )

    def _speakable(self, values: Mapping[str, Any]) -> dict[str, Any]:
        stores = [name for name in ("args", "tooldata", "userdata", "outputs") if name in values]
        spoken = {name: templates.Blanks(speakable(values[name], self.agent.pack)) for name in stores}
        return {**values, **spoken}

    def _tell(self, line: str) -> None:
        if line.strip():
            self.has_spoken = True
            self._stage.tell(e.ToolSaid(self.call, line))
