"""Holidays and moments, from the way that people write them."""

import contextlib
import functools
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from appliance.config.base import refuse
from appliance.config.document import Location
from appliance.config.hours import minutes_of
from appliance.config.problems import unknown

if TYPE_CHECKING:
    from holidays import HolidayBase

_EVERY_YEAR = 4  # stands for a year that was not given; a leap year, so that 29 February exists
_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_RANGE = re.compile(r"\s+(?:to|through|until|-)\s+|\s*(?:\N{EN DASH}|\N{EM DASH}|\.\.)\s*", re.IGNORECASE)
_SAMPLE_YEARS = range(2026, 2030)  # whose holidays give the names that are known


@dataclass(frozen=True)
class _Dates:
    first: date
    last: date

    def __contains__(self, day: Any) -> bool:
        if self.first.year == _EVERY_YEAR:
            day = day.replace(year=_EVERY_YEAR)
        if self.first > self.last:  # every year, across New Year
            return not self.last < day < self.first
        return bool(self.first <= day <= self.last)

    def __str__(self) -> str:
        ends = dict.fromkeys((self.first, self.last))
        return " to ".join(f"{d.day} {d:%B}" if d.year == _EVERY_YEAR else d.isoformat() for d in ends)


@dataclass(frozen=True)
class _Public:
    country: str
    region: str | None

    def __contains__(self, day: Any) -> bool:
        return day in _calendar(self.country, self.region)

    def __str__(self) -> str:
        return f"public {self.region or ''}".strip()


@dataclass(frozen=True)
class _Named:
    country: str
    name: str

    def __contains__(self, day: Any) -> bool:
        return self.name in _calendar(self.country, every_kind=True).get_list(day)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class DaysOff:
    rules: tuple[Container[date], ...] = ()

    def __contains__(self, day: date) -> bool:
        return any(day in rule for rule in self.rules)

    def __bool__(self) -> bool:
        return bool(self.rules)


@functools.lru_cache(maxsize=1024)  # strptime keeps only five layouts compiled
def parse_date(text: str) -> date:
    """A date that can be read in only one way. One without a year falls in _EVERY_YEAR."""
    bare = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|(?<=sep)t\b", "", text.lower())
    parts = " ".join(re.findall(r"\w+", bare))
    if not re.search(r"\d{4}", parts):
        parts += f" {_EVERY_YEAR:04}"
    readings = set()
    for layout in _FORMATS:
        with contextlib.suppress(ValueError):
            readings.add(datetime.strptime(parts, layout).replace(tzinfo=UTC).date())
    if len(readings) > 1:
        raise ValueError(f"'{text}' could be two different days; name the month, or write year-month-day")
    if not readings:
        raise ValueError(f"'{text}' should be a date, as in 2027-12-24 or 24 December 2027")
    return readings.pop()


def parse_moment(text: str, zone: tzinfo, *, bare_date_ends: bool) -> datetime:
    """A date and a time in the zone, unless it has an offset of its own."""
    if re.fullmatch(r"[\d-]{10}[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)", text):
        return datetime.fromisoformat(text).astimezone(zone)
    clock = r"\d\d?:\d\d(?:\s*[ap]\.?m\.?)?|\d\d?(?:\.\d\d)?\s*[ap]\.?m\.?|noon"
    found = re.fullmatch(rf"(.+?)(?:T|,?\s+(?:at\s+)?)({clock})(?::00)?", text, re.IGNORECASE)
    day = parse_date(found[1] if found else text)
    if not 2000 <= day.year < 3000:
        raise ValueError(f"'{text}' needs a year, as in 2027-03-05 15:30")
    if not found and not bare_date_ends:
        raise ValueError(f"'{text}' needs a time of day, as in 2027-03-05 15:30")
    since_midnight = timedelta(minutes=minutes_of(found[2])) if found else timedelta(days=1)
    return datetime.combine(day, time(), zone) + since_midnight


def _dates(text: str) -> _Dates:
    # "24-26 December" names its month once.
    text = re.sub(r"^(\d\d?)\s*(?:-|\N{EN DASH}|to)\s*(\d\d?)( [^\W\d].*)", r"\1\3 to \2\3", text)
    text = re.sub(
        r"^([^\W\d]+ )(\d\d?)\s*(?:-|\N{EN DASH}|to)\s*(\d\d?)(,? \d{4})?$", r"\1\2 to \1\3\4", text
    )
    ends = [parse_date(end) for end in _RANGE.split(text, maxsplit=1)]
    first, last = ends[0], ends[-1]
    if first.year == _EVERY_YEAR and last.year != _EVERY_YEAR:
        first = first.replace(year=last.year - (first > last.replace(year=_EVERY_YEAR)))
    if first.year != _EVERY_YEAR and last.year == _EVERY_YEAR:
        last = last.replace(year=first.year + (last < first.replace(year=_EVERY_YEAR)))
    across_new_year = first.year == _EVERY_YEAR and first.month > last.month
    if first > last and not across_new_year:
        raise ValueError(f"'{text}' ends before it starts")
    return _Dates(first, last)


@functools.cache
def _calendar(country: str, region: str | None = None, *, every_kind: bool = False) -> HolidayBase:
    import holidays

    try:
        usual = holidays.country_holidays(country, subdiv=region)
    except NotImplementedError:
        if regions := holidays.list_supported_countries().get(country):
            raise ValueError(unknown("region", str(region), regions)) from None
        raise ValueError(f"the holidays of {country} {region or ''} are not known; list the dates") from None
    if not every_kind:
        return usual
    # Names in English, as the keys are, and not in the language of whoever runs the command.
    return holidays.country_holidays(
        country, years=_SAMPLE_YEARS, categories=usual.supported_categories, language="en_US"
    )


def _named(text: str, country: str) -> _Named:
    def key(name: str) -> str:
        return re.sub(r"\W|\bday\b", "", name.lower())

    calendar = _calendar(country, every_kind=True)
    names = {key(name): name for day in calendar for name in calendar.get_list(day)}
    if key(text) not in names:
        raise ValueError(unknown("holiday", text, names.values()) + " (or give its date)")
    return _Named(country, names[key(text)])


def _rule(text: str, country: str) -> Container[date]:
    if public := re.fullmatch(r"public(?: holidays)?(?: (?:in )?(\w+))?", text, re.IGNORECASE):
        region = public[1] and public[1].upper()
        _calendar(country, region)
        return _Public(country, region)
    return _dates(text) if re.search(r"\d", text) else _named(text, country)


def _written(given: Any, at: Location = ()) -> Iterator[tuple[Location, str]]:
    """Each entry of a list. Of `Stocktaking: 2 January`, the name is only for the reader."""
    if isinstance(given, str):
        yield at, " ".join(given.split())
        return
    for key, value in given.items() if isinstance(given, dict) else enumerate(given):
        yield from _written(key if value is None else value, (*at, key))


def _days_off(given: Any, info: ValidationInfo) -> DaysOff:
    rules, faults = [], []
    for at, text in _written(given):
        try:
            rules.append(_rule(text, (info.context or {}).get("country", "")))
        except ValueError as error:
            faults.append((at, str(error)))
    refuse(faults)
    return DaysOff(tuple(rules))


def _moment(*, bare_date_ends: bool) -> PlainValidator:
    def parse(given: Any, info: ValidationInfo) -> datetime:
        return parse_moment(str(given), (info.context or {}).get("zone", UTC), bare_date_ends=bare_date_ends)

    return PlainValidator(parse)


Holidays = Annotated[
    DaysOff, PlainValidator(_days_off), PlainSerializer(lambda days: [str(rule) for rule in days.rules])
]
# Both are aware, in the office's zone.
Moment = Annotated[datetime, _moment(bare_date_ends=False), PlainSerializer(datetime.isoformat)]
Deadline = Annotated[datetime, _moment(bare_date_ends=True), PlainSerializer(datetime.isoformat)]
