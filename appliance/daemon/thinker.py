"""Puts a conversation's questions to the language model, and tells it what comes back."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from appliance.conversation import events as e
from appliance.conversation.moves import Question
from appliance.daemon.models import AgentEngines
from appliance.daemon.notes import TurnNotes
from appliance.engines.chat import ChatRequest, EngineDownError, Thought, ToolSpec, ToolUse, Words
from appliance.engines.scheduler import Priority

CHOICE_DEADLINE_S = 2.0  # past this, asking the caller is quicker than waiting for the model
WORDS_DEADLINE_S = 15.0  # for each next word of a reply, however many engines are tried for it


class Thinker:
    def __init__(
        self,
        engines: AgentEngines,
        notes: TurnNotes,
        tell: Callable[[e.Event], None],
        log: logging.LoggerAdapter[logging.Logger],
        is_live: bool,
    ) -> None:
        self._engines, self._notes, self._tell, self._log = engines, notes, tell, log
        self._is_live = is_live  # in text nobody waits in silence, and the outcome should not depend on load

    async def choose(self, question: Question) -> None:
        began = time.perf_counter()
        option = await self._engines.choose(question, CHOICE_DEADLINE_S if self._is_live else None)
        self._notes.spent("model", began)
        self._tell(e.Chosen(question, option))

    async def compose(self, brief: e.Brief) -> None:
        began, ending, is_first = time.perf_counter(), e.ComposeEnded(brief), True
        self._notes.reasoning = ""
        try:
            replying = self._engines.reply(chat_request(brief), Priority.SPECULATIVE)
            async with (
                contextlib.aclosing(replying) as pieces,
                asyncio.timeout_at(self._deadline()) as timeout,
            ):
                async for piece in pieces:
                    match piece:
                        case Words(text):
                            timeout.reschedule(self._deadline())
                            if is_first:
                                self._notes.spent("model", began)
                            is_first = False
                            self._tell(e.Composed(brief, text))
                            await asyncio.sleep(0)  # The voice gets the cores before the next word does.
                        case Thought(text):
                            self._notes.reasoning += text
                        case ToolUse(name, args):
                            ending = e.ComposeEnded(brief, name, args)
                            break
        except (EngineDownError, TimeoutError) as error:
            self._log.warning("Replying without the language model: %s", str(error) or "it is too slow")
        self._tell(ending)

    async def prime(self, brief: e.Brief) -> None:
        if self._is_live:
            await self._engines.prefill(chat_request(brief))

    async def summarise(self, brief: e.Brief) -> None:
        try:
            pieces = self._engines.reply(chat_request(brief), Priority.BACKGROUND)
            summary = "".join([piece.text async for piece in pieces if isinstance(piece, Words)])
        except EngineDownError:
            summary = ""
        self._tell(e.Summarised(summary.strip()))

    def _deadline(self) -> float | None:
        return asyncio.get_running_loop().time() + WORDS_DEADLINE_S if self._is_live else None


def chat_request(brief: e.Brief) -> ChatRequest:
    tools = [ToolSpec(tool.name, tool.description, tool.parameters) for tool in brief.tools]
    return ChatRequest(brief.messages, tools, brief.temperature, brief.max_tokens)
