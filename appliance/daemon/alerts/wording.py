"""A case in the words of the office's language."""

import socket
import time
from datetime import datetime
from typing import Any

from appliance.config.settings import Settings
from appliance.config.templates import render
from appliance.daemon.alerts.cases import CLOCK_WAS_SET_S, Case, Moment
from appliance.language.pack.alerts import alert_words
from appliance.store.clock import RELEASED
from appliance.store.vitals import Reading
from appliance.tools.messages.note import one_line

LONGEST_DETAIL = 2000


def described(reading: Reading, language: str = "en") -> dict[str, Any]:
    """A trouble as the status and the doctor show it."""
    words = alert_words(language).kinds[reading.kind]
    return {
        "kind": reading.kind,
        "subject": reading.subject,
        "summary": render(words.trouble, {"subject": reading.subject}),
        "detail": "\n".join(map(one_line, (reading.fault or "").splitlines()))[:LONGEST_DETAIL],
        "remedy": words.remedy,
    }


def alert_of(case: Case, settings: Settings) -> dict[str, Any]:
    language, now = settings.notify.language, time.time()
    words = alert_words(language)

    def written(moment: Moment | None) -> str | None:
        """None too for a time that cannot be right."""
        if not moment or not RELEASED.timestamp() <= moment.wall <= now + CLOCK_WAS_SET_S:
            return None
        return datetime.fromtimestamp(moment.wall, settings.zone).isoformat(timespec="seconds")

    alert = described(Reading(case.kind, case.subject, case.detail), language) | {
        "id": f"alert_{case.id}_{case.state}",
        "box": settings.alerts.box or socket.gethostname(),
        "state": case.state,
        "since": written(case.since),
        "until": written(case.until),
        "at": datetime.fromtimestamp(now, settings.zone).isoformat(timespec="seconds"),
    }
    if case.state == "mended":
        summary = words.removed if case.is_removed else words.kinds[case.kind].mended
        alert |= {"summary": render(summary, {"subject": case.subject}), "remedy": None}
    return alert | {"brief": one_line(render(words.brief, {"alert": alert}))}
