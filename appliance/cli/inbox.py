"""`deskbell inbox`"""

import argparse
import contextlib
import json
import sqlite3
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from appliance.cli.terminal import show
from appliance.config.document import Document
from appliance.config.files import SETTINGS_FILE
from appliance.config.zones import TimeZone
from appliance.errors import BadInputError
from appliance.store import database, inbox, messages
from appliance.store.inbox import Item


class _Clock(BaseModel):
    """All that is read of the office, so that a slip in an agent's file hides nobody's messages."""

    timezone: TimeZone


def run(args: argparse.Namespace) -> None:
    path = args.data / database.FILE_NAME
    if not path.exists():
        if args.done or args.undo:
            raise BadInputError(f"There are no messages in {args.data}.")
        print(f"Nothing is waiting in {args.data}.", file=sys.stderr)
        return
    with contextlib.closing(database.connect(args.data)) as db, database.explained(path):
        if args.done or args.undo:
            _mark(db, args.done or args.undo, handled=bool(args.done))
        else:
            _list(_items(db, _zone(args.config), args.all), args)


def _zone(office: Path) -> ZoneInfo:
    return ZoneInfo(Document(office / SETTINGS_FILE).validate(_Clock).timezone)


def _mark(db: sqlite3.Connection, ids: list[int], handled: bool) -> None:
    with db:
        if missing := [str(each) for each in ids if not messages.mark_handled(db, each, handled)]:
            raise BadInputError(f"There is no message {', '.join(missing)}, so none was marked.")
    print(f"{'Handled' if handled else 'Back in the inbox'}: {', '.join(map(str, ids))}")


def _items(db: sqlite3.Connection, zone: ZoneInfo, with_handled: bool) -> Iterator[Item]:
    lists = {
        "approval": inbox.approvals(db, zone),
        "job": inbox.troubles(db, zone),
        "message": [
            inbox.shown(db, each) for each in messages.inbox(db, handled=None if with_handled else False)
        ],
        "booking": inbox.upcoming(db, zone),
    }
    return ({"type": kind, **item} for kind, items in lists.items() for item in items)


def _list(items: Iterator[Item], args: argparse.Namespace) -> None:
    section = None
    for item in items:
        heading, describe = _SECTIONS[item["type"]]
        if args.json:
            print(json.dumps(item, default=datetime.isoformat))
        else:
            if heading != section:
                print(f"\n{heading}" if section else heading)
            show(describe(item))
        section = heading
    if not section:
        print(f"Nothing is waiting in {args.data}.", file=sys.stderr)


def _approval(item: Item) -> Iterator[str]:
    yield _numbered(item, f"{item['tool']} ({item['agent']})", item["from"] and f"from {item['from']}")
    yield from _arguments(item)


def _arguments(item: Item) -> Iterator[str]:
    for name, value in (item["args"] or {}).items():
        yield f"{'':8}{name}: {json.dumps(value, ensure_ascii=False)}"


def _job(item: Item) -> Iterator[str]:
    caller = item["from"] and f"from {item['from']}"
    yield _numbered(
        item, item["kind"], item["subject"], caller, item["state"], f"attempts: {item['attempts']}"
    )
    yield f"{'':8}{item['error']}"
    yield from _arguments(item)


def _message(item: Item) -> Iterator[str]:
    sender = ", ".join(filter(None, (item["from"], item["phone"] or item["caller"])))
    marks = {"urgent": item["urgent"], "unconfirmed": not item["confirmed"], "handled": item["handled"]}
    yield _numbered(
        item,
        f"for {item['to'] or 'the office'}",
        *(f"({mark})" for mark, applies in marks.items() if applies),
        sender and f"from {sender}",
    )
    yield from (
        f"{'':8}> {line}" for text in (item["subject"], item["text"]) for line in (text or "").splitlines()
    )
    yield from (f"{'':8}{each['kind']} to {each['to']}: {each['state']}" for each in item["deliveries"])


def _booking(item: Item) -> Iterator[str]:
    when = f"{item['start']:%a %Y-%m-%d %H:%M}-{item['end']:%H:%M %Z}"
    staff = item["staff"] and f"with {item['staff']}"
    details = (item["name"], item["phone"], item["service"], staff, f"({item['calendar']})")
    yield "  ".join(filter(None, (item["code"], when, *details)))


def _numbered(item: Item, *details: str | None) -> str:
    return "  ".join(filter(None, (f"{item['id']:6}", f"{item['at']:%Y-%m-%d %H:%M}", *details)))


_SECTIONS: dict[str, tuple[str, Callable[[Item], Iterator[str]]]] = {
    "approval": ("Waiting for approval (deskbell approve ID, or deskbell deny ID)", _approval),
    "job": ("Jobs in trouble (deskbell retry ID)", _job),
    "message": ("Messages (deskbell inbox --done ID)", _message),
    "booking": ("Upcoming bookings", _booking),
}
