"""Whether the box's clock can be believed.

The daemon notes the time in the data folder for as long as it believes it. A clock that a time server has
set is believed whatever that note says, so one wrong note does no lasting harm.
"""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from appliance.store.private_files import write_private

FILE_NAME = "last-time"
RELEASED = datetime(2027, 1, 1, tzinfo=UTC)  # no clock can rightly show less
LONGEST_SERVICE = timedelta(days=30 * 365)
NOTE_WITHIN = timedelta(minutes=10)
LONGEST_STEP_BACK = timedelta(hours=1)
LONGEST_STOP = timedelta(days=365)

# Files, since the service may make no system call that could also set the clock.
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")  # see systemd-timesyncd.service(8)
HARDWARE_CLOCK = Path("/sys/class/rtc/rtc0/since_epoch")


class Reading(NamedTuple):
    now: datetime  # in doubt, the best guess. It is later than any record that was made before.
    doubt: str | None  # why the clock is not believed, and the remedy


def read(data: Path) -> Reading:
    now, last = datetime.now(UTC), _last_noted(data)
    if not (doubt := _doubt(now, last, data)):
        return Reading(now, None)
    return Reading(last + NOTE_WITHIN if last else now if _is_possible(now) else RELEASED, doubt)


def note(data: Path, now: datetime) -> None:
    write_private(data, FILE_NAME, now.isoformat(timespec="seconds").encode())


def _doubt(now: datetime, last: datetime | None, data: Path) -> str | None:
    remedy = "Let the box reach a time server, or set the time with `timedatectl set-time`."
    if now >= RELEASED and SYNCHRONISED.exists():
        return None
    if not _is_possible(now):
        return f"The clock says {now:%Y-%m-%d}, which cannot be right. {remedy}"
    if last and not last - LONGEST_STEP_BACK <= now <= last + LONGEST_STOP:
        return (
            f"The clock says {now:%Y-%m-%d %H:%M} UTC, but it was {last:%Y-%m-%d %H:%M} not long ago."
            f" {remedy} If the clock is right, delete {data / FILE_NAME}."
        )
    if _has_lost_power():
        return f"The clock stood still while the power was off, and has not been set since. {remedy}"
    return None


def _is_possible(moment: datetime) -> bool:
    return RELEASED <= moment <= RELEASED + LONGEST_SERVICE


def _has_lost_power() -> bool:
    """With no battery it starts again in 1970, and the system goes on from when it was last running."""
    try:
        return int(HARDWARE_CLOCK.read_text()) < RELEASED.timestamp()
    except OSError, ValueError:
        return False


def _last_noted(data: Path) -> datetime | None:
    try:
        return datetime.fromisoformat((data / FILE_NAME).read_text()).astimezone(UTC)
    except OSError, ValueError:
        return None
