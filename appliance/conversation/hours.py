"""Whether the office is open, and how to say when it is."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import groupby

from appliance.config.agent import Agent
from appliance.config.hours import DAY_MINUTES, Span, clock
from appliance.conversation.desk import CallFacts, Desk, Turn
from appliance.language.dates import find_day

_LOOK_AHEAD_DAYS = 60


def spans_on(agent: Agent, day: date) -> tuple[Span, ...]:
    spans = agent.hours[day.weekday()] if agent.hours and day not in agent.holidays else ()
    if not agent.notice or day > agent.notice.until.date():
        return spans
    until = agent.notice.until
    reopens = (until.date() - day).days * DAY_MINUTES + until.hour * 60 + until.minute
    return tuple(Span(max(span.opens, reopens), span.closes) for span in spans if span.closes > reopens)


def is_open(agent: Agent, now: datetime) -> bool:
    return any(opens <= now for opens, _ in _next_opening(agent, now))


def keeps_closed_rules(agent: Agent, call: CallFacts, now: datetime) -> bool:
    """Only an agent with a `closed` greeting behaves differently outside its hours."""
    return agent.closed is not None and call.knows_the_time and not is_open(agent, now)


def tell_hours(turn: Turn) -> tuple[str, ...]:
    desk, today = turn.desk, turn.now.date()
    if not desk.call.knows_the_time:
        return tuple(weekly_hours(desk))
    day = find_day(turn.said.request, turn.language, today)
    notice = desk.notice(turn.now) if day in (None, today) else None
    if day is not None:
        lines = [_hours_on(desk, _name_day(desk, day, today), spans_on(turn.agent, day))]
    elif turn.language.patterns.right_now.search(turn.said.request):
        lines = list(_hours_now(desk, turn.now))
    else:
        lines = list(weekly_hours(desk))
    return (notice, *lines) if notice else tuple(lines)


def weekly_hours(desk: Desk) -> Iterator[str]:
    week = zip(desk.agent.pack.values.calendar.weekdays, desk.agent.hours or (), strict=False)
    for spans, run in groupby(week, key=lambda day: day[1]):
        first, *others = (name for name, _ in run)
        if spans and others:
            yield _hours_on(desk, desk.phrase("day_range", first=first, last=others[-1]), spans)
        elif spans:
            yield _hours_on(desk, desk.phrase("on_day", day=first), spans)


def _next_opening(agent: Agent, now: datetime) -> list[tuple[datetime, datetime]]:
    """The opening that is under way, or else the next: a list of one, or of none."""
    for ahead in range(-1, _LOOK_AHEAD_DAYS):  # from yesterday, which may run past midnight
        day = now.date() + timedelta(ahead)
        midnight = datetime.combine(day, time(), now.tzinfo)
        for span in spans_on(agent, day):
            if (closes := midnight + timedelta(minutes=span.closes)) > now:
                return [(midnight + timedelta(minutes=span.opens), closes)]
    return []


def _hours_now(desk: Desk, now: datetime) -> Iterator[str]:
    if not is_open(desk.agent, now):
        yield desk.phrase("closed_now")
    for opens, closes in _next_opening(desk.agent, now):
        if opens <= now:
            yield desk.phrase("open_now", closes=f"{closes:%H:%M}")
        else:
            day = _name_day(desk, opens.date(), now.date())
            yield desk.phrase("opens_next", day=day, opens=f"{opens:%H:%M}")


def _hours_on(desk: Desk, day: str, spans: tuple[Span, ...]) -> str:
    if not spans:
        return desk.phrase("closed_on", day=day)
    if spans == (Span(0, DAY_MINUTES),):
        return desk.phrase("open_on", day=day, times=desk.phrase("all_day"))
    ranges = (desk.phrase("time_range", opens=clock(span.opens), closes=clock(span.closes)) for span in spans)
    return desk.phrase("open_on", day=day, times=f" {desk.phrase('and')} ".join(ranges))


def _name_day(desk: Desk, day: date, today: date) -> str:
    ahead = (day - today).days
    if ahead in (0, 1):
        return desk.phrase("tomorrow" if ahead else "today")
    weekday = desk.agent.pack.values.calendar.weekdays[day.weekday()]
    return desk.phrase("on_day", day=weekday if ahead < 7 else day.isoformat())
