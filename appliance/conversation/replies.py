"""What the agent does about a request, once it knows which one it is."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from appliance.conversation import forms
from appliance.conversation.desk import Desk, Turn
from appliance.conversation.hours import keeps_closed_rules, tell_hours
from appliance.conversation.moves import AnythingElse, Arguments, Intent, Move, Offer, Patience, Rung, Topic
from appliance.language.digits import emergency_number
from appliance.language.text import sentences


def fulfil(turn: Turn, intents: Sequence[Intent], by: Rung, offer: Offer | None = None) -> Move:
    """Answers each request in order. One that takes over the talk, as a tool does, comes last."""
    facts = [line for intent in intents for line in _facts(turn, intent)]
    action = next((intent for intent in intents if not _is_fact(intent)), None)
    if action is None:
        move = inform(turn, by, *facts)
    elif action.kind == "tool" and offer:
        move = forms.begin(turn, action.id, by, evidence=offer.evidence, proposed=offer.proposed)
    elif action.kind == "tool":
        move = forms.begin(turn, action.id, by, *facts)
    else:
        move = _BUILT_IN[action.id](turn, by)
        move = replace(move, lines=(*facts, *move.lines))
    if facts:
        topic = Topic(offer.evidence if offer else turn.said.request, tuple(filter(_is_fact, intents)))
        move = replace(move, state=replace(move.state, topic=topic))
    answer = next((intent.id for intent in intents if intent.kind == "answer"), None)
    return replace(move, answer=answer, intents=tuple(intents))


def propose(turn: Turn, intent: Intent, evidence: str, proposed: Arguments | None = None) -> Move:
    """What the model alone chose may be said, but is never done without the caller's yes."""
    offer = Offer(intent, True, evidence, proposed or {})
    reads_back = intent.kind == "tool" and turn.agent.all_tools[intent.id].confirm
    if _is_fact(intent) or reads_back:
        return fulfil(turn, [intent], "model", offer)
    return did_you_mean(turn, offer, "model")


def did_you_mean(turn: Turn, offer: Offer, by: Rung) -> Move:
    is_built_in = (
        offer.intent == ("tool", turn.agent.message_tool) and offer.intent.id not in turn.agent.tools
    )
    example = turn.desk.router.example(Intent("builtin", "message") if is_built_in else offer.intent)
    return turn.move(by, turn.desk.phrase("did_you_mean", request=example), pending=offer)


def greeting(desk: Desk) -> tuple[str, ...]:
    agent, now = desk.agent, desk.call.answered_at
    is_closed = keeps_closed_rules(agent, desk.call, now)
    text = desk.render(agent.closed or "") if is_closed else desk.phrase("greeting")
    lines = sentences(text, agent.pack)
    if notice := desk.notice(now):
        lines.insert(len(lines) - text.endswith("?"), notice)  # the question stays last
    return tuple(lines)


def inform(turn: Turn, by: Rung, *lines: str) -> Move:
    """Says the lines, then goes back to the form, or invites the next request."""
    if form := turn.state.form:
        return turn.move(by, *lines, forms.question(turn, form), pending=form)
    if lines and lines[-1].endswith("?"):
        return turn.move(by, *lines)
    return turn.move(by, *lines, turn.desk.phrase("anything_else"), pending=AnythingElse())


def invite(turn: Turn, by: Rung, *lines: str) -> Move:
    """The caller has asked for nothing yet."""
    if turn.state.form:
        return inform(turn, by, *lines)
    return turn.move(by, *lines, turn.desk.phrase("go_ahead"))


def offer_message(turn: Turn, by: Rung, *lines: str) -> Move:
    offer = Offer(Intent("tool", turn.agent.message_tool), is_guess=False)
    return turn.move(by, *lines, turn.desk.phrase("offer_message"), pending=offer)


def farewell(turn: Turn, by: Rung) -> Move:
    # A caller who has not yet said "thank you" is usually about to.
    patience = Patience.COMPLETE if turn.said.thanks else Patience.UNDECIDED
    state = turn.state
    if state.pending is None and state.topic is None and state.last_by != "model":
        patience = Patience.INCOMPLETE  # As a first word, "bye" is a misheard "hi".
    move = turn.move(by, turn.desk.phrase("goodbye"), pending=AnythingElse(), patience=patience)
    return replace(move, hang_up=True)


def emergency_advice(desk: Desk) -> str:
    number = desk.settings.emergency_number or emergency_number(desk.settings.country)
    return desk.phrase("emergency", number=" ".join(number))


def _is_fact(intent: Intent) -> bool:
    return intent.kind in ("answer", "passage") or intent in (("builtin", "hours"), ("builtin", "robot"))


def _facts(turn: Turn, intent: Intent) -> tuple[str, ...]:
    match intent:
        case ("answer", name):
            return (turn.desk.render(turn.agent.answers[name].say),)
        case ("passage", text):
            return (text,)
        case ("builtin", "hours"):
            return tell_hours(turn)
        case ("builtin", "robot"):
            return (turn.desk.phrase("robot"),)
    return ()


def _aside(turn: Turn, by: Rung, *lines: str) -> Move:
    """Says the lines and leaves the dialogue where it was."""
    return Move(turn.state, by, lines)


def _person(turn: Turn, by: Rung) -> Move:
    if rushed := forms.rush(turn, by):
        return rushed
    if turn.agent.person:
        return forms.begin(turn, turn.agent.person, by)
    if turn.state.form and turn.state.form.tool == turn.agent.message_tool:
        return inform(turn, by, turn.desk.phrase("no_person"))
    return forms.begin(turn, turn.agent.message_tool, by, turn.desk.phrase("no_person"))


def _perhaps_goodbye(turn: Turn, by: Rung) -> Move:
    """A hang-up cannot be undone, so a likeness to goodbye ends only a call that was winding down."""
    if isinstance(turn.state.pending, AnythingElse):
        return farewell(turn, by)
    return inform(turn, by, turn.desk.phrase("okay"))


_BUILT_IN: dict[str, Callable[[Turn, Rung], Move]] = {
    "emergency": lambda turn, by: turn.move(by, emergency_advice(turn.desk), pending=turn.state.form),
    "person": _person,
    "message": lambda turn, by: forms.begin(turn, turn.agent.message_tool, by),
    "never_mind": forms.call_off,
    "goodbye": _perhaps_goodbye,
    "repeat": lambda turn, by: replace(_aside(turn, by, *turn.state.last_lines), patience=Patience.UNDECIDED),
    "hold_on": lambda turn, by: replace(
        _aside(turn, by, turn.desk.phrase("hold_on")), patience=Patience.HESITANT
    ),
    "thanks": lambda turn, by: inform(turn, by, turn.desk.phrase("welcome")),
    "greeting": lambda turn, by: replace(
        invite(turn, by, turn.desk.phrase("hello")), patience=Patience.HESITANT
    ),
}
