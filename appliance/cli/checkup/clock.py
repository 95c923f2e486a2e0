"""Whether the clock can be trusted. Opening hours, bookings and certificates all go by it."""

import ctypes
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz

from appliance.cli.checkup.findings import Finding, Findings, Topic
from appliance.cli.checkup.patient import Patient
from appliance.store import clock

MOST_OFF_S = 300
REMEDY = "Run `timedatectl set-ntp true`, and let UDP port 123 out through the router."

_DAY_S = 86_400
_UNSYNCHRONISED = 5  # TIME_ERROR


async def own(patient: Patient) -> Findings:
    topic, now = Topic("clock"), datetime.now(patient.settings.zone if patient.settings else UTC)
    shown = f"{now:%Y-%m-%d %H:%M %Z}"
    if doubt := clock.read(patient.data).doubt:
        cause, _, remedy = doubt.partition(". ")
        yield topic.failure(cause, remedy or REMEDY)
    elif _is_synchronised():
        yield topic.ok(f"{shown}, kept by a time server")
    else:
        yield topic.warning(f"{shown}, but no time server keeps it right", REMEDY)


def beside(server: str, date: str) -> Iterator[Finding]:
    """`date` is the Date header of an answer that has just come, if it had one."""
    if (parsed := parsedate_tz(date)) and abs(ahead := time.time() - mktime_tz(parsed)) > MOST_OFF_S:
        gap = f"{abs(ahead) / _DAY_S:,.0f} days" if abs(ahead) > 2 * _DAY_S else f"{abs(ahead) / 60:.0f} min"
        detail = f"{gap} {'ahead of' if ahead > 0 else 'behind'} the clock of {server}"
        if _is_synchronised():
            yield Topic("clock").warning(detail, "A time server keeps the box's, so check that one.")
        else:
            yield Topic("clock").failure(detail, REMEDY)


def _is_synchronised() -> bool:
    """With no mode set in its structure, adjtimex only reads."""
    return ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(512)) not in (-1, _UNSYNCHRONISED)
