"""What the rungs of the ladder work with: the agent, the call and the turn at hand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

from appliance.bookings import Found, Query
from appliance.config import templates
from appliance.config.agent import Agent
from appliance.config.library import Library
from appliance.config.settings import Settings
from appliance.conversation.moves import Form, Move, Patience, Pending, Rung, State
from appliance.conversation.phonebook import Phonebook
from appliance.conversation.remark import Remark
from appliance.conversation.routing.router import Router
from appliance.language.pack import Language


class NotYetKnownError(Exception):
    """Working out a move changes nothing, so it is simply begun again once the calendar has answered."""

    def __init__(self, query: Query) -> None:
        self.query = query


@dataclass(frozen=True)
class CallFacts:
    channel: str
    caller: str
    dialled: str
    answered_at: datetime  # in the office's time zone
    direction: Literal["inbound", "outbound"] = "inbound"
    variables: Mapping[str, str] = field(default_factory=dict)  # given for this call: values, never templates
    visitor: str = ""  # who the widget's page says that it is. Anybody can make it up, so it is no caller ID
    knows_the_time: bool = True  # or else the box's clock is wrong, and `answered_at` is a guess

    @property
    def party(self) -> str:
        """The number of whoever the agent is talking to."""
        return self.caller if self.direction == "inbound" else self.dialled

    @property
    def can_be_transferred(self) -> bool:
        return self.channel != "widget"

    def for_templates(self) -> dict[str, str]:
        return {
            "from": self.caller,
            "to": self.dialled,
            "visitor": self.visitor,
            "channel": self.channel,
            "direction": self.direction,
            "date": f"{self.answered_at:%Y-%m-%d}",
            "time": f"{self.answered_at:%H:%M}",
        }


@dataclass(frozen=True)
class Desk:
    """Everything that stays the same for as long as one agent has a call."""

    settings: Settings
    agent: Agent
    library: Library
    router: Router
    phonebook: Phonebook
    call: CallFacts
    # These two alone change: the call's tools fill them.
    userdata: templates.Blanks = field(default_factory=templates.Blanks)
    outputs: templates.Blanks = field(default_factory=templates.Blanks)

    @cached_property
    def values(self) -> dict[str, Any]:
        """What every template sees."""
        call = {"call": self.call.for_templates()}
        variables = {name: templates.render(text, call) for name, text in self.agent.variables.items()}
        return {
            **call,
            "vars": variables | dict(self.call.variables),
            "userdata": self.userdata,
            "outputs": self.outputs,
        }

    def render(self, text: str, **values: Any) -> str:
        return templates.render(text, self.values | values, lenient=True)

    def notice(self, now: datetime) -> str | None:
        """The "closed today" notice, while it holds."""
        notice = self.agent.notice
        return self.render(notice.say) if notice and self.call.knows_the_time and now < notice.until else None

    def phrase(self, name: str, /, **values: Any) -> str:
        return self.render(self.agent.phrase(name, self.call.direction), **values)


@dataclass(frozen=True)
class Turn:
    desk: Desk
    state: State
    said: Remark
    now: datetime
    known: Mapping[Query, Found] = field(default_factory=dict)

    @property
    def agent(self) -> Agent:
        return self.desk.agent

    @property
    def language(self) -> Language:
        return self.desk.agent.pack

    def is_urgent(self, form: Form | None) -> bool:
        return form is not None and self.agent.all_tools[form.tool].urgent

    def look_up(self, query: Query) -> Found:
        if query not in self.known:
            raise NotYetKnownError(query)
        return self.known[query]

    def move(
        self,
        by: Rung,
        *lines: str,
        pending: Pending = None,
        patience: Patience = Patience.COMPLETE,
    ) -> Move:
        """A reply of these lines, after which the agent waits for `pending`."""
        unsent = self.state.unsent
        displaces = isinstance(pending, Form) and unsent and unsent.tool != pending.tool
        state = replace(
            self.state,
            displaced=unsent if displaces and self.is_urgent(unsent) else self.state.displaced,
            pending=pending,
            unsent=pending if isinstance(pending, Form) else unsent,
            caller_name=self.said.name or self.state.caller_name,
            is_just_done=self.state.is_just_done and not self.said.request,
            last_lines=lines,
            last_by=by,
            misses=self.state.misses + 1 if by == "unsure" else 0,
        )
        return Move(state, by, lines, patience)
