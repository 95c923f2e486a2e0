"""What is asked of a service that keeps a calendar."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from appliance.store.bookings import Entry
from appliance.tools.calendars.availability import Period
from appliance.tools.errors import StepError

TITLE_JOINT = " \N{MIDDLE DOT} "


class UnsureError(StepError):
    """The request went out and no clear answer came, so the service may have carried it out."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, may_pass=True)


@dataclass(frozen=True)
class Particulars:
    """What an event says of itself, if a box made it."""

    code: str
    calendar: str
    service: str | None
    staff: str | None
    name: str
    phone: str | None
    email: str | None


@dataclass(frozen=True)
class Event:
    uid: str
    ref: str  # what the service calls it
    start: int
    end: int
    busy: bool = True
    all_day: bool = False
    particulars: Particulars | None = None


@dataclass(frozen=True)
class View:
    events: Sequence[Event] = ()
    offered: Sequence[int] | None = None


class Source(ABC):
    """`zone` is that of the calendar, for events that have none. A write that is repeated changes nothing."""

    refuses_overlaps = False
    tells_particulars = False

    @abstractmethod
    async def events(self, window: Period, zone: ZoneInfo) -> list[Event]:
        """Each occurrence in the window that has not been cancelled, and perhaps some around it."""

    @abstractmethod
    async def find(self, entry: Entry, zone: ZoneInfo) -> Event | None:
        """The booking as it now stands, unless it was deleted or cancelled."""

    @abstractmethod
    async def create(self, entry: Entry, zone: ZoneInfo) -> Event: ...

    @abstractmethod
    async def move(self, old: Entry, new: Entry, zone: ZoneInfo) -> Event: ...

    @abstractmethod
    async def remove(self, entry: Entry, zone: ZoneInfo) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def offered(self, window: Period, length: int, moving: Entry | None) -> list[int] | None:
        """The only starts that it takes, for a service that has a say in that."""
        return None

    async def listed(self, entry: Entry, zone: ZoneInfo) -> Event | None:
        """The booking, if it is still at its time.

        Asked after a 404, this also tells a deleted event from a calendar that is out of reach, which fails.
        """
        events = await self.events((entry.start, entry.end), zone)
        return next((event for event in events if event.uid == entry.uid), None)


def gone() -> StepError:
    return StepError("the booking has been deleted from the calendar")


def seconds(moment: date, zone: ZoneInfo) -> int:
    """A day starts at midnight. That, and a time with no zone, are read in the calendar's."""
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return int(exact.replace(tzinfo=exact.tzinfo or zone).timestamp())


def title(entry: Entry) -> str:
    """For staff. It has no words of its own, so that it suits any language."""
    return TITLE_JOINT.join(filter(None, (entry.name, entry.service, entry.staff)))


def details(entry: Entry) -> str:
    return "\n".join(filter(None, (entry.phone, entry.email, f"#{entry.code}")))
