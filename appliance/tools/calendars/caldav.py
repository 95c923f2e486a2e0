"""A calendar on a CalDAV server (RFC 4791)."""

import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import httpx2

from appliance.config.calendar_sources import CalDav
from appliance.store.bookings import Entry
from appliance.tools.calendars import dav, ical
from appliance.tools.calendars.availability import Period
from appliance.tools.calendars.source import Event, Source, gone
from appliance.tools.calendars.web import Reply, Web
from appliance.tools.errors import StepError

TRIES_AT_AN_EDIT = 3  # each of which staff may get in ahead of
# A server may read all-day and floating times in a zone of its own.
_MARGIN_S = 26 * 3600
_QUERY = (
    f"<c:calendar-query {dav.DECLARED}><d:prop><c:calendar-data/></d:prop><c:filter>"
    '<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">'
    '<c:time-range start="{:%Y%m%dT%H%M%SZ}" end="{:%Y%m%dT%H%M%SZ}"/>'
    "</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"
)


class CalDavSource(Source):
    tells_particulars = True

    def __init__(self, settings: CalDav) -> None:
        self._settings = settings
        password = settings.password.get_secret_value()
        auth = httpx2.BasicAuth(settings.username, password) if settings.username else None
        self._web = Web("the CalDAV server", auth)
        self._found: httpx2.URL | None = None
        self._finding = asyncio.Lock()

    async def events(self, window: Period, zone: ZoneInfo) -> list[Event]:
        ends = (datetime.fromtimestamp(end, UTC) for end in (window[0] - _MARGIN_S, window[1] + _MARGIN_S))
        reply = await dav.ask(self._web, "REPORT", await self._collection(), _QUERY.format(*ends), depth=1)
        return await asyncio.to_thread(_occurrences, reply, window, zone)

    async def find(self, entry: Entry, zone: ZoneInfo) -> Event | None:
        reply = await self._get(entry, zone)
        return ical.booking(reply.body, _ref(reply), zone) if reply else None

    async def create(self, entry: Entry, zone: ZoneInfo) -> Event:
        reply = await self._put(await self._address(entry), ical.written(entry), {"If-None-Match": "*"})
        if reply.status == 412 and (earlier := await self.find(entry, zone)):
            return earlier
        return Event(entry.uid, _ref(reply.checked()), entry.start, entry.end)

    async def move(self, old: Entry, new: Entry, zone: ZoneInfo) -> Event:
        for _ in range(TRIES_AT_AN_EDIT):
            current = await self._get(old, zone)
            if not current or not ical.booking(current.body, _ref(current), zone):
                raise gone()
            text = ical.moved(current.body, _ref(current), old, new)
            reply = await self._put(current.url, text, {"If-Match": current.headers.get("ETag", "*")})
            if reply.status != 412:
                break
        return Event(new.uid, _ref(reply.checked()), new.start, new.end)

    async def remove(self, entry: Entry, zone: ZoneInfo) -> None:
        if current := await self._get(entry, zone):
            reply = await self._web.send("DELETE", current.url)
            if reply.status not in (404, 410):
                reply.checked()

    async def close(self) -> None:
        await self._web.close()

    async def _collection(self) -> httpx2.URL:
        async with self._finding:
            self._found = self._found or await dav.discover(self._web, self._settings)
        return self._found

    async def _address(self, entry: Entry) -> httpx2.URL:
        return dav.resolved(await self._collection(), entry.ref or f"{entry.uid}.ics")

    async def _get(self, entry: Entry, zone: ZoneInfo) -> Reply | None:
        reply = await self._web.send("GET", await self._address(entry))
        if reply.status not in (404, 410):
            return reply.checked()
        # A client may have saved it under another name.
        if renamed := await self.listed(entry, zone):
            return (await self._web.send("GET", dav.resolved(reply.url, renamed.ref))).checked()
        return None

    async def _put(self, url: httpx2.URL, text: bytes, condition: dict[str, str]) -> Reply:
        headers = {"Content-Type": "text/calendar; charset=utf-8"} | condition
        return await self._web.send("PUT", url, content=text, headers=headers)


def _ref(reply: Reply) -> str:
    return reply.url.raw_path.decode()


def _occurrences(reply: Reply, window: Period, zone: ZoneInfo) -> list[Event]:
    listed = dav.resources(reply)
    if any(" 507 " in each.element.findtext("d:status", "", dav.SPACES) for each in listed):
        raise StepError("the CalDAV server cut its list of events short")
    return [
        event
        for each in listed
        if (text := each.text("c:calendar-data"))
        for event in ical.occurrences(text.encode(), each.href, window, zone)
    ]
