"""What the model is told before the dialogue. What all calls share comes first, to be read only once."""

from collections.abc import Iterator, Sequence
from typing import Any

from appliance.config.agent import Agent
from appliance.config.tool import Tool
from appliance.conversation.desk import Desk
from appliance.conversation.events import Message, ToolOffer
from appliance.conversation.hours import weekly_hours

END_CALL = "end_call"
END_SESSION = "end_session"
KNOWLEDGE = "knowledge"
MOST_STANDING_FACTS = 2000  # characters; an office with more has them looked up for each turn


def standing_facts(desk: Desk) -> list[str] | None:
    """All that the agent knows, if that is little enough to tell the model in advance."""
    facts, room = [], MOST_STANDING_FACTS
    for fact in _facts(desk):
        facts.append(fact)
        if (room := room - len(fact)) < 0:
            return None
    return facts


def facts_for(desk: Desk, request: str) -> str:
    return " ".join(
        [desk.agent.pack.model_notes["facts"], *desk.router.passages(request), *weekly_hours(desk)]
    )


def shared_message(desk: Desk) -> Message:
    agent, notes = desk.agent, desk.agent.pack.model_notes
    parts = [agent.prompt or agent.name or "", notes["rules"]]
    if facts := standing_facts(desk):
        parts.append(" ".join([notes["facts"], *facts]))
    if skills := desk.library.skills.values():
        parts.append(" ".join([notes["skills"], *(f"{skill.name}: {skill.description}" for skill in skills)]))
    return "system", "\n".join(filter(None, parts))


def call_messages(desk: Desk, skills: Sequence[str], summary: str) -> list[Message]:
    """As system messages, these are never trimmed."""
    notes = desk.agent.pack.model_notes
    parts = [
        " ".join(_call_context(desk)) if desk.agent.call_context else "",
        *(desk.library.skills[name].text for name in skills),
        summary and f"{notes['earlier']} {summary}",
    ]
    return [("system", part) for part in parts if part]


def callable_tools(agent: Agent) -> dict[str, Tool]:
    return {name: agent.all_tools[name] for name in (*agent.offered_tools, agent.message_tool)}


def tool_offers(desk: Desk, may_look_up: bool) -> tuple[ToolOffer, ...]:
    notes = desk.agent.pack.model_notes
    offers = [
        ToolOffer(
            name, tool.description, _object({key: p.json_schema() for key, p in tool.parameters.items()})
        )
        for name, tool in callable_tools(desk.agent).items()
    ]
    offers.append(ToolOffer(END_CALL, notes["end_call"], _object({})))
    if may_look_up:
        offers.append(ToolOffer(KNOWLEDGE, notes["knowledge"], _object({"query": {"type": "string"}})))
    return tuple(offers)


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    # Nothing is required, or a model would invent it. The form asks the caller for what is missing.
    return {"type": "object", "properties": properties}


def _facts(desk: Desk) -> Iterator[str]:
    yield from weekly_hours(desk)
    yield from (passage.text for passage in desk.library.passages)
    yield from (desk.render(answer.say) for answer in desk.agent.answers.values())


def _call_context(desk: Desk) -> Iterator[str]:
    language, call = desk.agent.pack, desk.call
    notes = language.model_notes
    weekday = language.values.calendar.weekdays[call.answered_at.weekday()]
    if call.knows_the_time:
        yield notes["now"].format(weekday=weekday, **call.for_templates())
    if notice := desk.notice(call.answered_at):
        yield notice
    # A caller ID is the caller's to choose, so only a number may stand among the instructions.
    for key, number in (("caller", call.party), ("dialled", call.dialled * (call.direction == "inbound"))):
        if number.lstrip("+").isdecimal():
            yield notes[key].format(**{key: number})
    yield notes["channel"].format(channel=call.channel)
