"""The dental office and its records, grown to a usual size or to several times that."""

import contextlib
import itertools
import sqlite3
from pathlib import Path
from typing import Any

import yaml

from appliance.store import database, outbox, questions, recordings
from appliance.tools.work import Work
from bench import backup, dental_calls, routing_scale

AGENT, CALLEE, WEBSITE = "desk", "+13125550143", "https://www.example.com"
# What a usual office has beyond config/dental. The other agents are that office's, as it is.
USUAL = {
    "other agents": 1,
    "answers": 30,
    "tools": 5,
    "documents": 5,
    "sentences": 500,
    "names": 20,
    "scenario files": 1,
    "calls": 3000,
    "recordings": 3,
    "questions": 150,
    "jobs": 3,
}
RECORDING_S = 120
TOOL = "order_" + routing_scale.PRODUCTS[-1].replace(" ", "_")
SHOP = "http://shop.invalid"  # stands for a server on loopback, whose port is not known yet


def build(data: Path, times: int) -> None:
    """The office is `data`/office. It has no `sip`, `admin` or `engines`, which come with the daemon."""
    size = {what: times * count for what, count in USUAL.items()}
    backup.build(data, size["calls"], size["recordings"], RECORDING_S)
    _grow_the_office(data / "office", size)
    _leave_things_waiting(data, size)


def _grow_the_office(office: Path, size: dict[str, int]) -> None:
    dental, scenarios = office / "agents" / "reception.yaml", office / "scenarios" / "calls.yaml"
    for number in range(1, size["other agents"]):
        dental.copy(dental.with_stem(f"site_{number}"))
    # A run's scenarios share a calendar, so a copy would find its time taken.
    repeatable = {name: each for name, each in _read(scenarios).items() if "'tool': 'book'" not in str(each)}
    for number in range(1, size["scenario files"]):
        copies = {f"{name} {number}": each for name, each in repeatable.items()}
        _write(scenarios.with_stem(f"calls_{number}"), copies)

    agent = _read(dental)
    for id, answer in itertools.islice(routing_scale.many_answers().items(), size["answers"]):
        agent["answers"][id] = answer | {"say": f"Our leaflet has the {id.replace('_', ' ')} on page two."}
    for product in routing_scale.PRODUCTS[-size["tools"] :]:
        agent["tools"][f"order_{product.replace(' ', '_')}"] = _order_tool(product)
    agent["knowledge"].append("catalog")
    agent["directory"] = [agent["directory"], "people.csv"]
    _write(dental.with_stem(AGENT), agent)

    (catalog := office / "knowledge" / "catalog").mkdir()
    sentences = [each.text for each in routing_scale.many_passages()[: size["sentences"]]]
    for number in range(size["documents"]):
        text = "\n\n".join(sentences[number :: size["documents"]])
        (catalog / f"part_{number}.md").write_text(f"# Catalog {number}\n\n{text}\n")
    people = itertools.islice(itertools.product(dental_calls.FIRST, dental_calls.LAST), size["names"])
    rows = (f"{first} {last},{200 + at}\n" for at, (first, last) in enumerate(people))
    (office / "people.csv").write_text("name,number\n" + "".join(rows))

    settings = _read(office / "deskbell.yaml")
    del settings["sip"], settings["admin"]
    settings["dial"] = {"allow": [CALLEE]}
    settings["widget"] = {"enabled": "true", "origins": [WEBSITE], "agent": AGENT}
    settings["http"] = {"allow": ["127.0.0.1"]}
    _write(office / "deskbell.yaml", settings)


def _order_tool(product: str) -> dict[str, Any]:
    return {
        "description": f"Says where an order for a {product} is.",
        "examples": [f"Where is my {product}?", f"Has my {product} been sent?", f"Track my {product}."],
        "parameters": {"order": {"type": "digits", "ask": "What is the order number?"}},
        "steps": [
            {"http": {"url": SHOP + "/orders/{{args.order}}", "publish_fields": ["status"]}},
            {"say": "That order is {{tooldata.status}}."},
        ],
    }


def _leave_things_waiting(data: Path, size: dict[str, int]) -> None:
    with contextlib.closing(database.connect(data)) as db, db:
        ids = [id for (id,) in db.execute("SELECT id FROM calls")]
        for path in (data / recordings.FOLDER).iterdir():
            name = path.relative_to(data).as_posix()
            db.execute("UPDATE calls SET recording = ?1 WHERE instr(?1, id)", (name,))
        asked = itertools.product(
            ("Do you sell a", "Can you mend my", "Can I hire a"), routing_scale.PRODUCTS
        )
        wordings = [f"{start} {product}?" for start, product in asked][: size["questions"] // 3]
        for call_id, text in zip(ids, wordings * 3, strict=False):
            questions.add(db, call_id, AGENT, [(text, "unknown")])
        for call_id in ids[-size["jobs"] :]:
            hold(db, call_id, f"held {call_id}")
            give_up(db, call_id, f"failed {call_id}")


def hold(db: sqlite3.Connection, call_id: str, key: str) -> int:
    work = Work(call_id, AGENT, TOOL, {"order": "1234"}, key, position=0)
    payload = work.payload({"call": {"from": CALLEE, "direction": "inbound"}, "userdata": {}, "outputs": {}})
    return outbox.enqueue(db, "tool", payload, call_id=call_id, key=key, held=True)


def give_up(db: sqlite3.Connection, call_id: str, key: str) -> int:
    id = hold(db, call_id, key)
    db.execute("UPDATE outbox SET state = 'failed', error = 'The server is down.' WHERE id = ?", (id,))
    return id


def _read(path: Path) -> dict[str, Any]:
    return yaml.load(path.read_bytes(), yaml.CBaseLoader)


def _write(path: Path, values: dict[str, Any]) -> None:
    path.write_text(yaml.safe_dump(values, sort_keys=False))
