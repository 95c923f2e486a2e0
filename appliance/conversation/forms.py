"""Gathers a tool's arguments, reads them back, and runs the tool."""

from dataclasses import replace
from types import MappingProxyType

from appliance.config.guards import guarded
from appliance.config.tool import Tool
from appliance.conversation import booking, urgency
from appliance.conversation.booking.diary import Diary
from appliance.conversation.consent import has_reservations
from appliance.conversation.desk import Turn
from appliance.conversation.form import Form
from appliance.conversation.form_clues import asks_for_an_answer, is_dictating, named_parameters, passes
from appliance.conversation.form_reading import (
    add_to_message,
    calls_off,
    is_another_request,
    message_slot,
    read_line,
    said_on_the_side,
)
from appliance.conversation.hours import keeps_closed_rules
from appliance.conversation.inheritance import inherited
from appliance.conversation.moves import AnythingElse, Arguments, Intent, Move, Patience, Rung, ToolCall
from appliance.conversation.slots.evidence import borne_out
from appliance.conversation.slots.line import Line
from appliance.conversation.slots.naming import only_person, share_out
from appliance.conversation.slots.picking import verdict_of
from appliance.conversation.slots.slot import slots_of, subject_words
from appliance.conversation.slots.speakable import speakable
from appliance.conversation.slots.structures import next_field
from appliance.language.figures import Figured

_NOTHING: Arguments = MappingProxyType({})


def begin(
    turn: Turn, tool_id: str, by: Rung, *lines: str, proposed: Arguments = _NOTHING, evidence: str = ""
) -> Move:
    """`evidence` is what the caller said earlier. It has to bear out whatever a model has `proposed`."""
    tool_id = booking.tool_meant(turn, tool_id, evidence or turn.said.text)
    tool = turn.agent.all_tools[tool_id]
    if tool.transfers and not tool.urgent and is_out_of_reach(turn):
        return instead_of_a_transfer(turn, by, *lines)
    form = Form(tool_id, request=evidence or turn.said.text, aside=urgency.said_before(turn, tool_id))
    if not tool.parameters:
        return _proceed(turn, form, by, *lines)
    if not turn.desk.call.knows_the_time and (
        refusal := booking.for_want_of_the_date(turn, tool_id, read_line(turn, form, ""), by, *lines)
    ):
        return refusal
    heard = []
    for text in dict.fromkeys(filter(None, (evidence, turn.said.text))):
        heard.append(line := read_line(turn, form, text))
        form = replace(form, booking=line.progress or form.booking)
    # Without a read-back, the caller would not hear what had been taken over from another agent.
    args = inherited(turn, form) if tool.confirm else {}
    for line in heard:
        if known := turn.state.caller_name:
            args = share_out(known, only_person(line), line) | args
        for name in proposed.keys() & line.slots.keys():
            if (value := borne_out(line.slots[name], proposed[name], line)) is not None:
                args[name] = value
    for line in heard:
        args |= {name: value.json for name, value in line.values.items()}
    period = next((line.period for line in reversed(heard) if line.period), None)
    guesses = [note for line in heard for note in _guesses(line, tool_id)]
    guesses += [turn.desk.phrase("booking_day_past")] * any(line.names_a_past_day for line in heard)
    return _proceed(turn, booking.begin(turn, replace(form, args=args, period=period)), by, *lines, *guesses)


def is_out_of_reach(turn: Turn) -> bool:
    """Whether nobody is there to take a transfer, or the line cannot make one."""
    call = turn.desk.call
    return keeps_closed_rules(turn.agent, call, turn.now) or not call.can_be_transferred


def instead_of_a_transfer(turn: Turn, by: Rung, *lines: str) -> Move:
    cause = turn.desk.phrase("closed_transfer" if turn.desk.call.can_be_transferred else "widget_transfer")
    return rush(turn, by, *lines) or begin(turn, turn.agent.message_tool, by, *lines, cause)


def rush(turn: Turn, by: Rung, *lines: str) -> Move | None:
    """Runs the urgent tool in hand, if there is one, with what it has so far."""
    if not (form := turn.state.form) or not turn.is_urgent(form):
        return None
    return _run(turn, urgency.with_caller_id(turn, form), by, *lines)


def fill(turn: Turn, form: Form) -> Move | None:
    """The next move, where the caller has answered the form's question."""
    line = read_line(turn, form, turn.said.text)
    if turn.is_urgent(form) and not (line.values or line.unfinished):
        if not (line.asked or form.unheard) and urgency.presses(turn):
            return _run(turn, form, "slot")
        if urgency.declines(turn, form):
            return urgency.stand_down(turn, form)
    if calls_off(line, bool(form.booking.theirs)):
        return call_off(turn, "slot")
    if cancelling := booking.tool_to_cancel_instead(line, form):
        return begin(turn, cancelling, "slot")
    has_values = line.values or line.progress or line.unfinished or line.fields is not None
    if has_values and is_another_request(line, form):
        return None
    if not line.asked and not line.names_a_past_day:
        return _amend(line, form) or _judge_read_back(line, form)
    if line.unfinished:
        begun = replace(form, begun=line.unfinished)
        return turn.move("slot", turn.language.values.go_on, pending=begun, patience=Patience.INCOMPLETE)
    if line.names_a_past_day and not line.values and not is_another_request(line, form):
        return ask_again(turn, form)
    if line.asked and passes(line):
        move = _proceed(turn, replace(form, skipped=form.skipped | {line.asked.name}), "slot")
        return replace(move, patience=Patience.UNDECIDED)
    if line.fields is not None:
        begun = replace(form, fields=line.fields)
        return turn.move("slot", question(turn, begun), pending=begun, patience=Patience.HESITANT)
    return _amend(line, form)


def left_unfinished(form: Form, tool: Tool) -> ToolCall:
    """With any words that were said on the side as its message, if it has none yet."""
    texts = [name for name, parameter in tool.parameters.items() if parameter.type == "text"]
    return ToolCall(form.tool, {**dict.fromkeys(texts if form.aside else (), form.aside), **form.args})


def go_on(turn: Turn, form: Form, by: Rung, *lines: str) -> Move:
    """Opens a form that the call has already filled in part, and adds what the caller has just said."""
    amended = turn.said.text and _amend(read_line(turn, form, turn.said.text), form)
    return amended or _proceed(turn, form, by, *lines)


def call_off(turn: Turn, by: Rung) -> Move:
    """Leaves the form, with nothing run and nothing kept."""
    form = turn.state.form
    if form and by == "builtin" and _only_sounds_like_it(turn, form) and (move := fill(turn, form)):
        return move
    turn = replace(turn, state=replace(turn.state, unsent=None))
    if form and turn.is_urgent(form):
        turn = urgency.turn_down(turn, form)
    phrases = ["okay", *["booking_unchanged"] * bool(form and form.booking.own), "anything_else"]
    return turn.move(by, *map(turn.desk.phrase, phrases), pending=AnythingElse())


def question(turn: Turn, form: Form) -> str:
    """What the agent asks while the form stands like this."""
    tool = turn.agent.all_tools[form.tool]
    if form.disputed:
        return turn.desk.phrase("what_to_change")
    slot = slots_of(tool.parameters, turn.language)[form.asking] if form.asking else None
    if slot and form.fields is not None:
        slot = next_field(slot, form.fields, turn.language)
    text = slot.question(turn.language) if slot else tool.confirm
    spoken = speakable(form.args, turn.language)
    usual = turn.desk.render(text or "", args=dict.fromkeys(tool.parameters) | spoken)
    return booking.question(turn, form, usual)


def ask_again(turn: Turn, form: Form) -> Move:
    line = read_line(turn, form, turn.said.text)
    # The first group of a number can be misheard past knowing, and the next one still follows.
    unfinished = not turn.said.request or is_dictating(line) or line.asks("phone", "digits")
    return turn.move(
        "unsure",
        _trouble(line),
        question(turn, form),
        pending=replace(form, begun="", unheard=False),
        patience=Patience.INCOMPLETE if unfinished else Patience.HESITANT,
    )


def _amend(line: Line, form: Form) -> Move | None:
    changes = {name: value for name, value in line.values.items() if form.args.get(name) != value.json}
    if not changes and not line.progress:
        return None
    # A correction is about the latest value unless the caller says otherwise, so the order is kept.
    kept = {name: value for name, value in form.args.items() if name not in changes.keys() | line.outdated}
    args = kept | {name: value.json for name, value in changes.items()}
    amended = replace(form, args=args, period=line.period, booking=line.progress or form.booking)
    if aside := said_on_the_side(line, line.turn.agent.all_tools[form.tool]):
        amended = replace(amended, aside=f"{form.aside} {aside}".strip())
    if form.booking.theirs and not amended.booking.theirs:
        amended = replace(amended, args={name: value for name, value in args.items() if name != "code"})
    move = _proceed(line.turn, amended, "slot", *_guesses(line, form.tool))
    patience = [value.patience for value in changes.values()] + [Patience.UNDECIDED] * (
        form.asking not in changes
    )
    return replace(move, patience=max(patience, key=lambda each: each.value))


def _proceed(turn: Turn, form: Form, by: Rung, *lines: str) -> Move:
    tool = turn.agent.all_tools[form.tool]
    form = replace(form, asking=None, disputed=False, unheard=False, begun="", fields=None)
    if isinstance(stage := booking.advance(turn, form, by, *lines), Move):
        return stage
    turn, form, lines = stage
    # A parameter that is not required is asked for only if the owner wrote a question for it.
    wanted = (name for name, parameter in tool.parameters.items() if parameter.required or parameter.ask)
    missing = (name for name in wanted if name not in form.args and name not in form.skipped)
    form = replace(form, asking=form.asking or next(missing, None))
    if not form.asking:
        args, block = guarded(tool, form.args, turn.desk.values)
        if block:
            move = _run(turn, form, by, *lines)
            return replace(move, run=move.run and replace(move.run, block=block))
        form = replace(form, args=args, skipped=form.skipped | (form.args.keys() - args.keys()))
    if form.asking or tool.confirm:
        return turn.move(by, *lines, question(turn, form), pending=form)
    return _run(turn, form, by, *lines)


def _run(turn: Turn, form: Form, by: Rung, *lines: str) -> Move:
    # A tool cannot be taken back, so the caller gets a moment longer to add "but".
    move = turn.move(by, *lines, pending=AnythingElse(), patience=Patience.UNDECIDED)
    names = turn.agent.all_tools[form.tool].parameters
    args = {name: form.args[name] for name in names if name in form.args}
    return replace(move, run=ToolCall(form.tool, args, request=form.request))


def _only_sounds_like_it(turn: Turn, form: Form) -> bool:
    """ "Yes, cancel that" confirms a cancellation, and "it doesn't matter" is an answer to "which day?"."""
    diary, said = Diary.of(turn, form.tool), Figured(turn.said.text, turn.language)
    if diary and diary.action == "cancel" and not form.asking:
        return bool(turn.said.verdict) and said.has("booking_cancel_it")
    return bool(diary) and form.asking == "day" and said.has("booking_any_day")


def _guesses(line: Line, tool_id: str) -> list[str]:
    if line.turn.agent.all_tools[tool_id].confirm:
        return []
    guesses = {name: value.json for name, value in line.values.items() if value.guessed}
    return [
        line.language.values.noted.format(value=each) for each in speakable(guesses, line.language).values()
    ]


def _trouble(line: Line) -> str:
    """Why the agent has to ask again."""
    values = line.language.values
    if line.asks("phone") and line.says("own_number"):
        return line.turn.desk.phrase("no_number")
    if line.names_a_past_day:
        return line.turn.desk.phrase("booking_day_past")
    if line.asked and line.broken_bound:
        key, bound = line.broken_bound
        return values.bounds[key].format(bound=f"{bound:.12g}")
    return line.turn.desk.phrase("not_heard")


def _judge_read_back(line: Line, form: Form) -> Move | None:
    turn, said, verdict = line.turn, line.turn.said, verdict_of(line)
    objects = verdict is False or bool(turn.language.patterns.objection.search(said.qualification))
    if not (objects or form.disputed) and (longer := _with_more_message(line, form)):
        return longer
    if verdict and not objects and not form.disputed:
        if has_reservations(said, turn.language):
            return None
        return _proceed(turn, form, "slot") if form.unheard else _run(turn, form, "slot")
    if not (objects or form.disputed) or (verdict is not False and asks_for_an_answer(turn)):
        return None
    if (diary := Diary.of(turn, form.tool)) and diary.action == "cancel":
        move = call_off(turn, "slot")
    elif wrong := named_parameters(line):
        kept = {name: value for name, value in form.args.items() if name not in wrong}
        move = _proceed(turn, replace(form, args=kept, skipped=form.skipped - wrong), "slot")
    elif not form.args:
        move = call_off(turn, "slot")
    elif verdict is not False and not form.disputed and (longer := _with_more_message(line, form)):
        return longer
    elif form.disputed:
        is_content = verdict or turn.language.patterns.declining.match(said.request)  # "nothing, it's fine"
        return _proceed(turn, form, "slot") if is_content else None
    else:
        disputed = replace(form, disputed=True)
        move = turn.move("slot", question(turn, disputed), pending=disputed)
    # The correction usually follows the "no".
    return replace(move, patience=Patience.INCOMPLETE if is_dictating(line) else Patience.HESITANT)


def _with_more_message(line: Line, form: Form) -> Move | None:
    """A caller who paused for thought goes on with the message, though the read-back has begun."""
    slot, request = message_slot(line, line.turn.agent.all_tools[form.tool]), line.turn.said.request
    if not slot or len(subject_words(request, line.language)) < 2:
        return None
    others = set(line.turn.desk.router.read(request).sure) - {Intent("tool", form.tool)}
    asks_for_a_tool = any(o.kind == "tool" for o in others) and line.language.patterns.asks.search(request)
    if others and (line.says("question") or asks_for_a_tool):
        return None
    add_to_message(line, slot, request)
    return _amend(line, form)
