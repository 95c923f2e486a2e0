"""Takes a form with a calendar as far as it can go: whose booking it is, and then which time.

The arguments that name a booking or a time are written here and nowhere else, from the calendar's answers.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from appliance.bookings import Booking, Opening
from appliance.config.booking_tool import booking_step, listed
from appliance.config.calendar import CalendarRules
from appliance.conversation.booking import proof, recall, several
from appliance.conversation.booking.diary import DeadEndError, Diary, day_and_time, minute_of, on_the_clock
from appliance.conversation.booking.offers import search
from appliance.conversation.booking.redirects import only_asks_when
from appliance.conversation.desk import Desk, Turn
from appliance.conversation.form import Claim, Form, Progress, Wish
from appliance.conversation.moves import AnythingElse, Intent, Move, Offer, Rung, ToolCall
from appliance.language.digits import digit_runs
from appliance.language.figures import Figured

_OF_THE_TIME = ("staff", "day", "time")
_OF_THE_BOOKING = ("code", "booked_day", "booked_time")
_MOST_FIXED_LINES = 100


class Stage(NamedTuple):
    turn: Turn
    form: Form  # where it names no parameter to ask for, the next that is missing is asked for
    lines: tuple[str, ...] = ()


def begin(turn: Turn, form: Form) -> Form:
    """Clears a new form of what only the calendar may put there."""
    if not (diary := Diary.of(turn, form.tool)):
        return form
    args = {name: value for name, value in form.args.items() if name not in (*_OF_THE_TIME, *_OF_THE_BOOKING)}
    if diary.action == "book":
        return several.like_the_first(turn, replace(form, args=args))
    # Neither a code that the caller did not just say nor the "Pat" of "hi, this is Pat" should cost a try.
    said = "".join(digit_runs(f"{form.request}. {turn.said.text}", turn.language))
    if (code := form.args.get("code")) and code in said:
        args["code"] = code
    if " " not in args.get("name", ""):
        args.pop("name", None)
    form = replace(form, args=args)
    if "code" in args:
        return form
    is_another = Figured(form.request, turn.language).has("booking_other_one")
    earlier = turn.state.form
    other = earlier and Diary.of(turn, earlier.tool)
    if (
        earlier
        and other
        and other.calendar == diary.calendar
        and not (code or form.booking.claim.days or is_another)
    ):
        # "Actually, just cancel it"
        form = replace(form, booking=replace(form.booking, theirs=earlier.booking.theirs))
    if form.booking.theirs:
        return form
    return replace(form, booking=replace(form.booking, theirs=recall.meant_by(diary, form, is_another)))


def advance(turn: Turn, form: Form, by: Rung, *lines: str) -> Stage | Move:
    """A move where the form cannot go on."""
    if not (diary := Diary.of(turn, form.tool)):
        return Stage(turn, form, lines)
    stage = Stage(turn, several.with_further_request(turn, form), lines)
    try:
        if diary.action != "book":
            stage = _whose(diary, stage)
            if proof.is_locked_out(stage.turn) and not stage.form.booking.theirs:
                raise DeadEndError("booking_locked")
            if stage.form.booking.theirs and only_asks_when(turn, form.request):
                return _tell(stage, by)
        if diary.action != "cancel" and not diary.needs_proof(stage.form):
            stage = _when(diary, stage)
    except DeadEndError as dead_end:
        return offer_message(stage.turn, by, *stage.lines, turn.desk.phrase(dead_end.phrase))
    return stage


def question(turn: Turn, form: Form, usual: str) -> str:
    """The form's question, with the times that it is about."""
    progress, phrase = form.booking, turn.desk.phrase
    if form.asking == "booked_time" and progress.theirs:
        return phrase("booking_ask_which", times=_times(turn.desk, progress.theirs))
    if form.asking == "name" and progress.claim.has_code is False:
        return phrase("booking_ask_booked_name")
    if form.asking != "time" or not progress.offered:
        return usual
    day, _ = day_and_time(progress.offered[0].start)
    offer = phrase("booking_offer", day=day, times=_times(turn.desk, progress.offered))
    return f"{offer} {usual if progress.offered[1:] else phrase('booking_ask_one_time')}"


def after_slot_taken(turn: Turn, call: ToolCall) -> Move:
    """Someone else got there first. Goes back into the form, with the nearest times that are left."""
    sorry = turn.desk.phrase("booking_just_taken")
    diary = Diary.of(turn, call.tool)
    if not diary or not call.args.keys() >= {"day", "time"}:
        return offer_message(turn, "slot", sorry)
    skipped = frozenset(turn.agent.all_tools[call.tool].parameters.keys() - call.args.keys())
    form = Form(call.tool, call.args, "time", skipped=skipped, request=call.request)
    try:
        form = _with_nearest_times(diary, form)
    except DeadEndError as dead_end:
        return offer_message(turn, "slot", sorry, turn.desk.phrase(dead_end.phrase))
    usual = turn.desk.render(turn.agent.all_tools[call.tool].parameters["time"].ask, args=form.args)
    return turn.move("slot", sorry, question(turn, form, usual), pending=form)


def fixed_lines(desk: Desk) -> Iterator[str]:
    """Those that are known before the call, though their phrases have blanks."""
    for tool in desk.agent.all_tools.values():
        if not (step := booking_step(tool)):
            continue
        if "service" in tool.parameters and (ask := tool.parameters["service"].ask) and "args" not in ask:
            yield desk.render(ask)
        rules = step.rules
        unable = [
            (who, what) for what in rules.services for who in rules.staff if who not in rules.staff_for(what)
        ]
        yield from (_wrong_staff(desk, rules, who, what) for who, what in unable[:_MOST_FIXED_LINES])


def _tell(stage: Stage, by: Rung) -> Move:
    turn = replace(stage.turn, state=replace(stage.turn.state, unsent=None))
    told = (recall.telling(turn, each) for each in stage.form.booking.theirs)
    lines = (*(stage.lines or [turn.desk.phrase("okay")]), *told, turn.desk.phrase("anything_else"))
    return turn.move(by, *lines, pending=AnythingElse())


def _with_nearest_times(diary: Diary, form: Form) -> Form:
    lost = datetime.fromisoformat(f"{form.args['day']}T{form.args['time']}")
    # The code was proved before the step ran.
    theirs = proof.proved(diary, form) if diary.action == "move" else ()
    if diary.action == "move" and not theirs:
        raise DeadEndError("booking_not_found")
    plain = Wish(lost.date(), lost.date(), declined=frozenset({lost}), staff=form.args.get("staff"))
    # Not `at`, which would hold the same time again where the calendar is slow to show it as taken.
    wish = replace(plain, earliest=minute_of(lost), latest=minute_of(lost))
    form = replace(form, booking=Progress(wish, theirs=theirs or ()))
    progress, _ = search(diary, replace(form.booking, service=diary.service(form)), lost.date())
    day = progress.offered[0].start.date()
    return _with_time(diary, form, replace(progress, wish=replace(plain, first=day, last=day)))


def _whose(diary: Diary, stage: Stage) -> Stage:
    turn, form, lines = stage
    progress, phrase = form.booking, turn.desk.phrase
    theirs = progress.theirs or (None if proof.is_locked_out(turn) else proof.proved(diary, form))
    args = {name: value for name, value in form.args.items() if name not in (*_OF_THE_BOOKING, *_OF_THE_TIME)}
    skipped = form.skipped - {"name", "booked_day"} | {"code", "booked_time"}
    if not theirs:
        claim = progress.claim
        if theirs is not None:
            turn, lines, claim = proof.after_failure(turn), (*lines, phrase("booking_not_found")), Claim()
            args.pop("name", None)
        asking = "code" if claim.has_code else "booked_day" if "name" in args else "name"
        progress = replace(progress, claim=replace(claim, has_code=None) if claim.has_code else claim)
        return Stage(turn, replace(form, args=args, skipped=skipped, asking=asking, booking=progress), lines)
    turn = recall.noting_proof(diary, turn, theirs)
    theirs = proof.meant(theirs, progress.claim.at)
    if theirs[1:] and Figured(form.request, turn.language).has("booking_both"):
        theirs, lines = theirs[:1], (*lines, phrase("booking_one_at_a_time"))
        lines += (recall.telling(turn, theirs[0]),) * (diary.action == "move")
    elif not progress.theirs:
        lines = (*lines, phrase("booking_several" if theirs[1:] else "booking_found"))
    elif not (lines or turn.state.form):
        lines = (phrase("okay"), recall.telling(turn, theirs[0])) if _asks_for_a_day(diary, form) else ()
    if not progress.theirs or not turn.state.form:
        progress = replace(progress, wish=_in_week_of(progress.wish, theirs[0].start.date(), diary.today))
    form = replace(form, skipped=skipped | {"name"}, booking=replace(progress, theirs=theirs))
    if theirs[1:]:
        return Stage(turn, replace(form, args=args, asking="booked_time"), lines)
    own = dict(zip(_OF_THE_BOOKING, (theirs[0].code, *day_and_time(theirs[0].start)), strict=True))
    return Stage(recall.noting_proof(diary, turn, theirs), replace(form, args={**form.args, **own}), lines)


def _asks_for_a_day(diary: Diary, form: Form) -> bool:
    """Then no read-back is at hand to say which booking was recalled."""
    is_open = diary.action == "move" and form.booking.own is not None and form.booking.wish == Wish()
    return is_open and not only_asks_when(diary.turn, form.request)


def _in_week_of(wish: Wish, booked: date, today: date) -> Wish:
    """Only now is it known which Thursday "move it to Thursday" meant."""
    if not wish.by_weekday or not wish.first or wish.first != wish.last:
        return wish
    day = booked + timedelta(wish.first.weekday() - booked.weekday())
    day += timedelta(7) * (day <= today)
    return replace(wish, first=day, last=day)


def _when(diary: Diary, stage: Stage) -> Stage:
    turn, form, lines = stage
    progress, service = _without_what_is_disputed(form), diary.service(form)
    wish, own = progress.wish, progress.own
    if own and not wish.first and (wish.at or wish.staff or (wish.earliest, wish.latest) != (0, Wish.latest)):
        wish = replace(wish, first=own.start.date(), last=own.start.date())  # "move it to three"
    if wish.staff and service and wish.staff not in diary.rules.staff_for(service):
        lines = (*lines, _wrong_staff(turn.desk, diary.rules, wish.staff, service))
        wish = replace(wish, staff=None, anyone=True)
    if progress.held and service != progress.service and not progress.stale:
        wish = replace(wish, at=(minute_of(progress.held.start),))
    progress = replace(
        progress, wish=wish, service=service, stale=progress.stale or service != progress.service
    )
    if not wish.first or _has_earlier_questions(turn, form):
        progress = replace(progress, held=None, offered=(), stale=True)
    elif progress.stale or not (progress.held or progress.offered):
        progress, reason = search(diary, replace(progress, stale=False), wish.first)
        if reason != "booking_looking" or not lines:
            lines = (*lines, turn.desk.phrase(reason))
    return Stage(turn, _with_time(diary, form, progress), lines)


def _without_what_is_disputed(form: Form) -> Progress:
    """ "The time is wrong" has taken that argument out of the form."""
    progress = form.booking
    if not progress.held or progress.stale:
        return progress
    wish, start = progress.wish, progress.held.start
    if "day" not in form.args:
        wish = replace(wish, first=None, last=None)
    if "time" not in form.args:
        wish = replace(wish, at=(), declined=wish.declined | {on_the_clock(start)})
    return replace(progress, wish=wish, stale=wish != progress.wish)


def _has_earlier_questions(turn: Turn, form: Form) -> bool:
    parameters, wish = turn.agent.all_tools[form.tool].parameters, form.booking.wish
    settled = {*form.args, *form.skipped, *["staff"] * bool(wish.staff or wish.anyone)}
    earlier = [*parameters][: [*parameters].index("day")]
    return any(
        (parameters[name].required or parameters[name].ask) and name not in settled for name in earlier
    )


def _with_time(diary: Diary, form: Form, progress: Progress) -> Form:
    wish, held = progress.wish, progress.held
    day: date | datetime | None = held.start if held else wish.first
    own = {
        "staff": held.staff if held else wish.staff,
        "day": day and f"{day:%Y-%m-%d}",
        "time": held and day_and_time(held.start)[1],
    }
    parameters = diary.turn.agent.all_tools[form.tool].parameters
    # One that stays keeps its place, since a correction is about the latest value.
    args = {name: value for name, value in form.args.items() if own.get(name, value) == value}
    args |= {name: value for name, value in own.items() if value and name in parameters}
    skipped = form.skipped - {"day", "time"} | ({"staff"} if wish.anyone else set())
    return replace(form, args=args, skipped=skipped, booking=progress)


def _wrong_staff(desk: Desk, rules: CalendarRules, staff: str, service: str) -> str:
    others = listed(rules.staff_for(service), desk.phrase("or"))
    return desk.phrase("booking_wrong_staff", staff=staff, service=service.replace("_", " "), others=others)


def _times(desk: Desk, options: Iterable[Opening | Booking]) -> str:
    times = [desk.phrase("booking_time", time=day_and_time(each.start)[1]) for each in options]
    return listed(times, desk.phrase("or"))


def offer_message(turn: Turn, by: Rung, *lines: str) -> Move:
    offer = Offer(Intent("tool", turn.agent.message_tool), is_guess=False)
    return turn.move(by, *lines, turn.desk.phrase("offer_message"), pending=offer)
