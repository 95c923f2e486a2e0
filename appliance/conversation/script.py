"""Everything that an agent can say word for word, so that it can be synthesised before anyone calls."""

import re
from collections.abc import Iterator

from appliance.config import templates
from appliance.config.agent import Agent
from appliance.config.steps import Calendar, Transfer
from appliance.conversation import booking
from appliance.conversation.desk import Desk
from appliance.conversation.hours import weekly_hours
from appliance.conversation.replies import emergency_advice, greeting
from appliance.conversation.slots.slot import slots_of
from appliance.language.phrasing import lead_in
from appliance.language.text import sentences

# Past this many of a kind, the rest are synthesised in the pause before they are said.
MOST_OF_A_KIND = 200
_OPENING = re.compile(r"([^{]*)\s[^\s{]*\{")  # the whole words before anything that varies


def fixed_sentences(desk: Desk) -> list[str]:
    language = desk.agent.pack
    written = [sentence for text in _templates(desk) for sentence in sentences(text, language)]
    lines = [*(desk.render(text) for text in written if _is_constant(text)), *_lines(desk)]
    whole = [sentence for line in lines for sentence in sentences(line, language)]
    openings = [lead_in(found[1], language) for found in map(_OPENING.match, written) if found]
    return list(dict.fromkeys([*whole, *filter(None, openings)]))


def _is_constant(text: str) -> bool:
    # A sentence cut from a template that branches may not stand alone.
    whole = "{%" not in text and text.count("{{") == text.count("}}")
    return whole and templates.names_in(text) <= {"vars"}


def _templates(desk: Desk) -> Iterator[str]:
    agent = desk.agent
    yield from (text for name, text in agent.all_phrases.items() if _may_be_said(name, agent))
    yield agent.closed or ""
    yield from (text for _, text in agent.outbound.spoken())
    yield from (answer.say for answer in agent.answers.values())
    for tool in agent.all_tools.values():
        yield from (text for _, text in tool.spoken())
        yield from (slot.question(agent.pack) for slot in slots_of(tool.parameters, agent.pack).values())
    yield agent.pack.values.go_on


def _may_be_said(phrase: str, agent: Agent) -> bool:
    tools = agent.tools.values()
    match phrase.split("_"):
        case ["waiting", length, _]:
            return any(
                each and each.length == length for each in (agent.waiting, *(t.waiting for t in tools))
            )
        case ["booking", *_]:
            return any(tool.steps_of(Calendar) for tool in tools)
        case ["briefing", *_]:
            return any(t.urgent or any(step.mode == "warm" for step in t.steps_of(Transfer)) for t in tools)
        case [*_, "recording", "notice"]:
            return agent.record and agent.recording_notice
        case ["urgent", kind]:
            return kind != "message" and any(tool.urgent for tool in tools)
    return True


def _lines(desk: Desk) -> Iterator[str]:
    yield from greeting(desk)
    yield emergency_advice(desk)
    yield from weekly_hours(desk)
    yield from booking.fixed_lines(desk)
    yield from (passage.text for passage in desk.library.passages[:MOST_OF_A_KIND])
    for intent in list(desk.router.own_intents)[:MOST_OF_A_KIND]:
        yield desk.phrase("did_you_mean", request=desk.router.example(intent))
    for entry in desk.library.directory[:MOST_OF_A_KIND]:
        yield desk.phrase("putting_through", name=entry.name)
