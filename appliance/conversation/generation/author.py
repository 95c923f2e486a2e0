"""Has the model compose a reply, gives it out a clause at a time, and decides what follows it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from appliance.conversation.desk import Desk, Turn
from appliance.conversation.events import (
    Abandon,
    Action,
    Brief,
    Compose,
    Composed,
    ComposeEnded,
    Message,
    Prime,
    Summarise,
    Summarised,
)
from appliance.conversation.generation import prompt
from appliance.conversation.generation.clauses import Clauses
from appliance.conversation.generation.memory import Memory
from appliance.conversation.moves import Intent, Move, State
from appliance.conversation.replies import inform, offer_message, propose

SUMMARY_TOKENS = 200
_CALL_AS_TEXT = re.compile(r'"name"\s*:\s*"([\w-]+)"')


@dataclass
class _Reply:
    turn: Turn
    fallback: Move
    brief: Brief
    clauses: Clauses
    ready: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    written: str = ""
    ending: ComposeEnded | None = None


class Author:
    def __init__(self, desk: Desk, emit: Callable[[Action], None]) -> None:
        self.memory = Memory(desk.agent.memory)
        self._desk, self._emit = desk, emit
        self._is_used = desk.agent.replies == "generated"
        self._looks_up = self._is_used and prompt.standing_facts(desk) is None
        # With the router on most turns need no model, and facts that are looked up come before the words.
        self.reads_along = self._is_used and not (desk.agent.router or self._looks_up)
        self._read: list[str] = []  # of the caller's turn so far
        self._reply: _Reply | None = None
        self._summarising = 0  # how many messages

    def begin(self, turn: Turn, fallback: Move) -> None:
        """Speculative: nothing is said or remembered until the clauses are taken."""
        brief = self._brief(fallback.state, "user", self._as_read(turn.said.text), lookup=turn.said.request)
        self._reply = _Reply(turn, fallback, brief, self._clauses(brief))
        self._emit(Compose(brief))

    def read_along(self, state: State, words_so_far: str) -> None:
        """The last word is left for later, as it may have been cut short."""
        if whole_words := words_so_far.split()[:-1]:
            self._emit(Prime(self._brief(state, "user", self._as_read(" ".join(whole_words)))))

    def _as_read(self, text: str) -> str:
        """Punctuation changes from one transcript to the next, and all after a change must be read again."""
        if not self.reads_along:
            return text
        said = text.split()
        for place, (before, now) in enumerate(zip(self._read, said[:-1], strict=False)):
            if before.rstrip(".,!?").lower() != now.rstrip(".,!?").lower():
                break
            said[place] = before
        self._read = said
        return " ".join(said)

    def drop(self) -> None:
        self._reply = None

    def handle(self, event: Composed | ComposeEnded | Summarised) -> None:
        reply = self._reply
        if isinstance(event, Summarised):
            if event.text:
                self.memory.replace_with_summary(self._summarising, event.text)
            self._summarising = 0
        elif reply is None or event.brief is not reply.brief:
            return
        elif isinstance(event, Composed):
            reply.written += event.text
            reply.ready += reply.clauses.feed(event.text)
            if (
                reply.clauses.fault == "dont_know"
            ):  # after a promise, by contrast, its tool call may still come
                reply.ending = ComposeEnded(reply.brief)
        elif event.tool == prompt.KNOWLEDGE and any(tool.name == event.tool for tool in reply.brief.tools):
            # Once only: the second time it is not on offer.
            found = prompt.facts_for(self._desk, str(event.args.get("query") or reply.turn.said.request))
            tools = prompt.tool_offers(self._desk, may_look_up=False)
            reply.brief = replace(reply.brief, messages=_with_facts(reply.brief.messages, found), tools=tools)
            reply.clauses = self._clauses(reply.brief)
            self._emit(Compose(reply.brief))
        else:
            reply.ready += reply.clauses.finish()
            reply.ending = event

    def take_clauses(self) -> list[str]:
        if not self._reply:
            return []
        clauses, self._reply.ready = self._reply.ready, []
        self._reply.given += clauses
        return clauses

    def conclusion(self) -> Move | None:
        """What follows the model's words, once it has finished."""
        reply = self._reply
        if not reply or not reply.ending:
            return None
        move = self._conclude(reply, reply.ending)  # first, since it may have to wait for the calendar
        self._reply = None
        self._emit(Abandon())
        return move

    def _conclude(self, reply: _Reply, ending: ComposeEnded) -> Move:
        turn = replace(reply.turn, state=replace(reply.fallback.state, misses=0, pending=None))
        as_text = _CALL_AS_TEXT.search(reply.written)
        tool = ending.tool or (as_text[1] if as_text else None)
        if tool in prompt.callable_tools(turn.agent):
            said = " ".join(text for role, text in self.memory.recall("user", "") if role == "user")
            move = propose(turn, Intent("tool", tool), evidence=said, proposed=ending.args)
        elif tool in (prompt.END_CALL, prompt.END_SESSION):
            move = inform(turn, "model")  # the caller's "no" is what hangs up
        elif reply.clauses.fault or tool:
            move = offer_message(turn, "unsure", turn.desk.phrase(reply.clauses.fault or "cannot_do"))
        elif not reply.given:
            return reply.fallback
        elif turn.agent.router and not reply.given[-1].endswith("?"):
            move = inform(turn, "model")
        else:
            move = turn.move("model")
        return replace(move, state=replace(move.state, last_lines=(*reply.given, *move.lines)))

    def look_ahead(self, state: State, unplayed: Sequence[str]) -> None:
        """While the agent speaks, the model can read the call so far, or sum up its older part."""
        self._read = []
        if not self._is_used:
            return
        if not self._summarising and (old := self.memory.due_for_summary()):
            self._summarising = len(old)
            agent = self._desk.agent
            task = agent.memory.instructions or agent.pack.model_notes["summarise"]
            call = "\n".join([self.memory.summary, *(f"{role}: {text}" for role, text in old)]).strip()
            self._emit(Summarise(Brief((("system", task), ("user", call)), max_tokens=SUMMARY_TOKENS)))
        self._emit(Prime(self._brief(state, "assistant", " ".join(unplayed))))

    def _clauses(self, brief: Brief) -> Clauses:
        given = " ".join(text for _, text in brief.messages)
        return Clauses(self._desk.agent.pack, self._desk.agent.all_tools, given)

    def _brief(self, state: State, role: str, text: str, lookup: str = "") -> Brief:
        desk = self._desk
        messages = (
            prompt.shared_message(desk),
            *prompt.call_messages(desk, state.skills, self.memory.summary),
            *(("system", note) for note in self.memory.notes),
            *self.memory.recall(role, text),
        )
        if self.memory.turn_notes and role == "user":
            messages = _with_facts(messages, " ".join(self.memory.turn_notes))
        if self._looks_up and lookup:
            messages = _with_facts(messages, prompt.facts_for(desk, lookup))
        tools = prompt.tool_offers(desk, may_look_up=self._looks_up)
        return Brief(messages, tools, desk.agent.temperature, desk.agent.max_tokens)


def _with_facts(messages: tuple[Message, ...], facts: str) -> tuple[Message, ...]:
    """Just before the caller's words, so that the model's reading of all that came earlier stays valid."""
    *earlier, (role, text) = messages
    return *earlier, (role, f"({facts})\n{text}")
