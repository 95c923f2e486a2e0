"""Fills a data folder with made-up calls to the dental clinic in config/dental.

    python -m bench.dental_calls DATA [CALLS] [DAYS]

The newest answered call gets a silent recording, so that its page has a player.
"""

import contextlib
import json
import random
import sqlite3
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from appliance.store import database
from appliance.store.recordings import Recordings, name_for

ZONE, OWN_NUMBER = ZoneInfo("America/Chicago"), "+13125550100"
FIRST = "Maria James Priya Wei Fatima Tom Grace Luis Hannah Omar Chloe Andre Nina Sam Ruth Diego".split()  # noqa: SIM905
LAST = "Alvarez Brooks Chen Dubois Evans Fischer Gupta Haddad Ito Kowalski Murphy Novak Patel Reyes".split()  # noqa: SIM905
BY_HOUR = (1, 1, 1, 1, 1, 2, 4, 14, 44, 52, 44, 34, 38, 32, 34, 36, 32, 20, 12, 8, 5, 3, 2, 1)
BY_WEEKDAY = (10, 8, 8, 8, 6, 2, 1)
GREETING = "Larkspur Dental, this is the automated assistant. How can I help?"


class Plot(NamedTuple):
    weight: int
    outcome: str
    summary: str = ""
    lines: str = ""  # the caller and the agent in turn, parted by |
    tool: str = ""


_BYE = "|No, that's all, thanks.|Thank you for calling. Goodbye."
PLOTS = (
    Plot(
        30,
        "agent_hung_up",
        "{name} booked a {service} with {staff} on {day}.",
        "Hi, I'd like to make an appointment for a {service}.|Which day would suit you?|{day} morning, if you"
        " have it.|I have 10 am with {staff}. What name is it for?|{name}.|A {service} on {day} at 10 am for"
        " {name}. Shall I book it?|Yes, please.|You are booked. Is there anything else?" + _BYE,
        "book",
    ),
    Plot(
        14,
        "caller_hung_up",
        "The caller asked about insurance, and was told which plans are taken.",
        "Do you take my insurance? It's a PPO through work.|We take most PPO plans, but not HMO plans or"
        " Medicaid. The front desk can check yours before you come.",
    ),
    Plot(
        12,
        "agent_hung_up",
        "The caller asked for the address.",
        "Where exactly is the clinic?|We are at 218 Larkspur Avenue, on the ground floor, next to the"
        " pharmacy." + _BYE,
    ),
    Plot(
        12,
        "agent_hung_up",
        "{name} left a message about a loose crown, and would like a call back.",
        "Can I leave a message for {staff}?|Of course. What is your name?|{name}.|And what is the message?|My"
        " crown feels loose, and I'd like someone to call me back.|I will pass that on. Is there anything"
        " else?" + _BYE,
        "take_message",
    ),
    Plot(
        14,
        "transferred",
        "The caller had a toothache, and was put through to the front desk.",
        "I've had a terrible toothache since {day}.|We keep time free each day for urgent problems, so ask me"
        " for the front desk.|The front desk, please.|Putting you through to the front desk.",
        "front_desk",
    ),
    Plot(
        9,
        "caller_hung_up",
        "The caller asked about paying in installments.",
        "Can I pay for a {service} in installments?|We take cards, cash and health savings accounts."
        " Treatment over $500 can be paid over six months.",
    ),
    Plot(4, "inactivity"),
    Plot(2, "voicemail"),
    Plot(1, "refused_capacity"),
)


def fill(db: sqlite3.Connection, count: int, days: float = 30, seed: int = 0) -> list[str]:
    """Each call is written in the order of a live one. Returns their ids, oldest first."""
    # Each has its own draws, or what the calls hold would depend on the time of day.
    chance, moments = random.Random(seed), _moments(random.Random(f"moments {seed}"), count, days)
    with db:
        return [_add_call(db, chance, started) for started in sorted(moments)]


def record_silence(db: sqlite3.Connection, call_id: str, rate: int = 8000) -> None:
    [(started, seconds)] = db.execute("SELECT started_at, duration_s FROM calls WHERE id = ?", (call_id,))
    name = name_for(call_id, datetime.fromisoformat(started))
    with contextlib.closing(Recordings(database.folder_of(db))) as recordings:
        recordings.write(name, round(seconds * rate), bytes(4), rate).result()
    with db:
        db.execute("UPDATE calls SET recording = ? WHERE id = ?", (name, call_id))


def _moments(chance: random.Random, count: int, days: float) -> Iterator[datetime]:
    now = datetime.now(ZONE).timestamp()
    while count:
        at = datetime.fromtimestamp(now - chance.uniform(120, days * 86_400), ZONE)
        if chance.uniform(0, max(BY_HOUR) * max(BY_WEEKDAY)) < BY_HOUR[at.hour] * BY_WEEKDAY[at.weekday()]:
            count -= 1
            yield at


def _add_call(db: sqlite3.Connection, chance: random.Random, started: datetime) -> str:
    [plot] = chance.choices(PLOTS, [each.weight for each in PLOTS])
    visit = (started + timedelta(7 + chance.randrange(4) - started.weekday())).replace(hour=10, minute=0)
    facts = {
        "id": chance.randbytes(8).hex(),
        "phone": f"+1{chance.randrange(201, 990)}55501{chance.randrange(100):02}",  # kept for fiction
        "name": f"{chance.choice(FIRST)} {chance.choice(LAST)}",
        "service": chance.choice(("cleaning", "cleaning", "checkup", "filling")),
        "staff": chance.choice(("Doctor Okafor", "Doctor Nguyen")),
        "day": f"{visit:%A}",
        "visit": int(visit.replace(second=0).timestamp()),
        "code": str(chance.randrange(100_000, 1_000_000)),
        "started": started.isoformat(timespec="seconds"),
    }
    ends = ("inbound", "sip", facts["phone"], OWN_NUMBER)
    if plot.outcome == "voicemail":
        ends = ("outbound", "sip", OWN_NUMBER, facts["phone"])
    elif plot.lines and not plot.tool and chance.random() < 0.15:
        ends = ("inbound", "widget", "", "")
    db.execute(
        "INSERT INTO calls (id, direction, channel, caller, dialled, agent, started_at)"
        " VALUES (?, ?, ?, ?, ?, 'reception', ?)",
        (facts["id"], *ends, facts["started"]),
    )
    lines = [GREETING, *filter(None, plot.lines.format(**facts).split("|"))]
    seconds = _add_turns(db, chance, str(facts["id"]), lines if plot.weight > 2 else [])
    _add_deeds(db, plot.tool, facts)
    db.execute(
        "UPDATE calls SET outcome = ?, duration_s = ?, summary = ? WHERE id = ?",
        (plot.outcome, seconds, plot.summary.format(**facts) or None, facts["id"]),
    )
    return str(facts["id"])


def _add_turns(db: sqlite3.Connection, chance: random.Random, call_id: str, lines: list[str]) -> float:
    at = 0.3
    for position, text in enumerate(lines):
        is_caller, gap_ms = position % 2, round(chance.lognormvariate(6.35, 0.33))
        timings = {"stt_ms": 70, "gap_ms": gap_ms} if position else {}
        details = {} if is_caller else {"agent": "reception", "by": "router", "timings": timings}
        db.execute(
            "INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?)",
            (call_id, position, "caller" if is_caller else "agent", text, round(at, 2), json.dumps(details)),
        )
        at += len(text) / 14 + chance.uniform(0.6, 1.6)
    return round(at, 2)


def _add_deeds(db: sqlite3.Connection, tool: str, facts: dict[str, object]) -> None:
    if tool:
        args = {key: facts[key] for key in ("name", "phone") if tool != "front_desk"}
        db.execute(
            "INSERT INTO tool_runs VALUES (?, 99, ?, ?, 'ok', 40)", (facts["id"], tool, json.dumps(args))
        )
    if tool == "book":
        db.execute(
            "INSERT INTO bookings (key, uid, code, calendar, source, state, start, end, name, phone, service,"
            " staff, call_id, updated) VALUES (:id, :id, :code, 'clinic', '', 'booked', :visit,"
            " :visit + 1800, :name, :phone, :service, :staff, :id, unixepoch(:started))",
            facts,
        )
    elif tool == "take_message":
        db.execute(
            "INSERT INTO messages (key, call_id, sender, phone, text, confirmed, agent, left_at, handled_at)"
            " VALUES (:id, :id, :name, :phone, 'My crown feels loose, and I''d like someone to call me"
            " back.', 1, 'reception', :started,"
            " iif(unixepoch(:started) < unixepoch() - 86400, :started, NULL))",
            facts,
        )


def main(data: str, count: str = "900", days: str = "30") -> None:
    with contextlib.closing(database.connect(Path(data))) as db:
        fill(db, int(count), float(days), seed=db.execute("SELECT count(*) FROM calls").fetchone()[0])
        newest = "SELECT id FROM calls WHERE summary IS NOT NULL ORDER BY rowid DESC LIMIT 1"
        for (call_id,) in db.execute(newest).fetchall():
            record_silence(db, call_id)


if __name__ == "__main__":
    main(*sys.argv[1:])
