"""A request for every route of the web page and the API.

A route that has no recipe here is sent bare, with a sample for each part of its path. If it refuses that,
the benchmark says so.
"""

import contextlib
import io
import itertools
import sqlite3
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import lxml.html
from flask import Flask
from werkzeug.datastructures import MultiDict
from werkzeug.routing import Rule

from appliance.admin import agents, settings, wizard
from appliance.admin.door.guessing import Guesses
from appliance.admin.serving import certificates
from appliance.config.drafts import Draft
from appliance.control.client import NoDaemonError, ask
from appliance.engines.catalog import ids_by_role
from appliance.store import access, feeds, questions
from bench.interfaces_office import AGENT, CALLEE, TOOL, WEBSITE, give_up, hold
from tests.web.signing_in import signed_in_client
from tests.web.sites import until

FILE, DOCUMENT = f"agents/{AGENT}.yaml", "knowledge/catalog/part_0.md"
PASSWORD = "a long enough password"

Request = dict[str, Any]  # a path's parts under "at", and otherwise the test client's arguments


class Owner:
    """Is signed in, and has an answer changed in the draft before each request."""

    def __init__(self, app: Flask, db: sqlite3.Connection, data: Path) -> None:
        self.app, self.db, self.data = app, db, data
        self.draft = Draft(data / "office", data, ids_by_role())
        self.number, self._undo = itertools.count().__next__, True
        certificates.keep_current(data, ["localhost"], datetime.now(UTC))  # as if it were on the network
        self.reword()
        self.draft.publish("So that there is a version to go back to")

    def prepare(self, rule: Rule, method: str, parts: dict[str, Any]) -> Callable[[], Any]:
        """Does what must come first. What it returns sends the request, and follows it to the next page."""
        self.client = signed_in_client(self.app)
        self.app.extensions["guesses"] = Guesses()
        if self._undo:
            self._hang_up()
            self.draft.discard()
            self.reword()
        self._undo = method != "GET"
        self.path = self._path(rule, parts)
        request = RECIPES.get(f"{method} {rule.endpoint}", lambda _: {})(self)
        path = self._path(rule, parts | request.pop("at", {}))
        return partial(self.client.open, path, method=method, follow_redirects=True, buffered=True, **request)

    def _hang_up(self) -> None:
        with contextlib.suppress(NoDaemonError):
            for call in ask(self.data, "status")["calls"]:
                ask(self.data, "hang_up", id=call["id"])
            until(lambda: not ask(self.data, "status")["calls"])

    def _path(self, rule: Rule, parts: dict[str, Any]) -> str:
        _, path = rule.build(dict.fromkeys(rule.arguments, 0) | parts, append_unknown=False)
        return path

    def one(self, query: str) -> Any:
        return self.db.execute(query).fetchone()[0]

    def fresh(self, text: str = "Words") -> str:
        return f"{text} {self.number()}"

    def reword(self) -> None:
        self.draft.edit(FILE, {("answers", "address", "say"): f"{self.fresh('We are in suite')}."})

    def form(self, path: str = "", **changes: str) -> Request:
        """The page's largest form, as a browser would send it."""
        page = lxml.html.fromstring(self.client.get(path or self.path).text)
        typed = MultiDict(max((form.form_values() for form in page.forms), key=len))
        for name, value in changes.items():
            typed[name] = value
        return {"data": typed}

    def edited(self, field_by_tab: dict[str, tuple[str, str]]) -> Request:
        """A tab that is not listed is saved as it is."""
        name, value = field_by_tab.get(self.path.rpartition("/")[2], ("", ""))
        return self.form(**{name: value} if name else {})

    def job(self, leave: Callable[[sqlite3.Connection, str, str], int]) -> int:
        with self.db:
            return leave(self.db, self.one("SELECT id FROM calls"), self.fresh())

    def call(self, column: str = "id") -> str:
        return self.one(f"SELECT {column} FROM calls WHERE caller LIKE '+1%' ORDER BY rowid DESC")

    def question(self) -> list[int]:
        return [questions.most_asked(self.db, "open")[0].id]

    def secret(self) -> str:
        self.draft.set_secret("shop", self.fresh())
        return "shop"

    def token(self) -> int:
        access.new_token(self.db, self.fresh())
        return access.tokens(self.db)[-1].id

    def feed(self) -> str:
        return next(iter(feeds.tokens(self.data, feeds.feeds_of(self.draft.load())[:1]).values()))

    def conflict(self) -> dict[str, str]:
        self.draft.write(DOCUMENT, f"{self.fresh()}\n".encode() + self.draft.read(DOCUMENT))
        path = self.data / "office" / DOCUMENT
        path.write_text(f"{self.fresh()}\n{path.read_text()}")
        return {"name": DOCUMENT, "keep": "box"}

    def last_version(self) -> int:
        """The one before the newest, which differs from it by an answer."""
        self.draft.publish("")
        return self.draft.published.ledger.versions()[1].number

    def closed(self) -> Request:
        self.client.put("/api/notice", json={"say": self.fresh("We are closed for day")})
        return {}

    def knowing_the_password(self, *fields: str, signed_out: bool = False) -> Request:
        access.set_password(self.db, "owner", PASSWORD)
        self.client = self.app.test_client() if signed_out else signed_in_client(self.app)
        return {"data": dict.fromkeys(fields, PASSWORD)}

    def as_a_newcomer(self) -> Request:
        with self.db:
            self.db.execute("DELETE FROM passwords")
        self.client = self.app.test_client()
        return {"data": {"code": access.new_code(self.db), "password": PASSWORD, "again": PASSWORD}}


def routes(app: Flask) -> Iterator[tuple[str, Rule, str, dict[str, Any]]]:
    """Each with its name, its method and its path's parts. A WebSocket is a call, and is left out."""
    for rule in app.url_map.iter_rules():
        names = sorted(rule.arguments)
        known = SAMPLES | OWN_SAMPLES.get(rule.endpoint, {})
        for values in () if rule.websocket else itertools.product(*(known.get(n, [0]) for n in names)):
            parts = dict(zip(names, values, strict=True))
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield f"{method} {rule.build(parts)[1]}", rule, method, parts


SAMPLES = {
    "agent": [AGENT],
    "tool": [TOOL],
    "file": ["people.csv"],
    "name": [FILE],
    "filename": ["style.css"],
    "kind": ["knowledge"],
    "part": ["now", "trends"],
    "step": [step for step in wizard.pages.STEPS if step != "call"],
}
OWN_SAMPLES = {
    "agents.edit": {"tab": list(agents.LAYOUT.tabs)},
    "settings.index": {"tab": list(settings.LAYOUT.tabs)},
    "agents.delete": {"agent": ["reception"]},
    "api.delete_file": {"name": [DOCUMENT]},
    "api.put_secret": {"name": ["shop"]},
    "api.delete_secret": {"name": ["shop"]},
    "widget.embed.file": {"name": ["widget.js"]},
}


def _a_call(o: Owner) -> Request:
    return {"at": {"id": o.call()}}


def _a_message(o: Owner) -> dict[str, int]:
    return {"id": o.one("SELECT max(id) FROM messages")}


def _a_recording(o: Owner) -> Request:
    return {"at": {"id": o.one("SELECT id FROM calls WHERE recording IS NOT NULL")}}


def _a_commented_file(o: Owner) -> str:
    return f"# {o.fresh()}\n{o.draft.read(FILE).decode()}"


RECIPES: dict[str, Callable[[Owner], Request]] = {
    "POST door.sign_in": lambda o: o.knowing_the_password("password", signed_out=True),
    "POST door.welcome": Owner.as_a_newcomer,
    "POST door.change_password": lambda o: o.knowing_the_password("current", "password", "again"),
    "POST door.set_desk_password": lambda o: {"data": {"desk": f"{PASSWORD} for the desk"}},
    "POST door.make_token": lambda o: {"data": {"name": o.fresh()}},
    "POST door.revoke_token": lambda o: {"at": {"token_id": o.token()}},
    "POST wizard.form": lambda o: o.edited({"business": ("name", o.fresh("Larkspur Dental"))}),
    "POST wizard.call": lambda o: {"data": {"number": CALLEE}},
    "POST status.hang_up": _a_call,
    "POST inbox.mark": lambda o: {"at": _a_message(o), "data": {"handled": "true"}},
    "POST inbox.decide": lambda o: {"at": {"id": o.job(hold)}, "data": {"allow": "false"}},
    "POST inbox.retry": lambda o: {"at": {"id": o.job(give_up)}},
    "POST inbox.close": lambda o: {"data": {"say": o.fresh("We are closed for day")}},
    "POST inbox.reopen": Owner.closed,
    "GET history.call": _a_call,
    "POST history.delete": _a_call,
    "GET history.confirm_erasure": lambda o: {"query_string": {"caller": o.call("caller")}},
    "POST history.erase": lambda o: {"data": {"caller": o.call("caller")}},
    "POST agents.make": lambda o: {"data": {"name": "Night", "like": AGENT}},
    "POST agents.edit": lambda o: o.edited(
        {
            "basics": ("name", o.fresh()),
            "answers": ("answers/0:key", "where"),
            "tools": ("tools/1:key", "shift"),
            "sound": ("speed", "1.1"),
        }
    ),
    "POST agents.staff": lambda o: o.form(**{"2/0": o.fresh()}),
    "POST agents.test": lambda o: o.form(**{":step": "0"}),
    "POST teach.settle": lambda o: {
        "data": {"id": (id := o.question()[0]), f"text-{id}": o.fresh(), "say": o.fresh()}
    },
    "POST settings.index": lambda o: o.edited({"general": ("max_calls", "3")}),
    "POST files.save": lambda o: {"data": {"text": _a_commented_file(o), "seen": o.draft.revision(FILE)}},
    "POST files.upload": lambda o: {
        "data": {"file": (io.BytesIO(o.draft.read(DOCUMENT) + o.fresh().encode()), "leaflet.md")}
    },
    "GET files.new": lambda o: {"query_string": {"kind": "knowledge", "name": "notes"}},
    "POST files.use": lambda o: {"data": {"agent": "agents/reception.yaml", "name": DOCUMENT}},
    "POST files.delete": lambda o: {"data": {"name": DOCUMENT}},
    "POST files.set_secret": lambda o: {"data": {"name": "shop", "value": o.fresh()}},
    "POST publish.resolve": lambda o: {"data": o.conflict()},
    "GET publish.version": lambda o: {"at": {"number": 1}},
    "POST publish.roll_back": lambda o: {"at": {"number": o.last_version()}},
    "POST widget.save": lambda o: o.form(name=o.fresh()),
    "GET widget.embed.look": lambda o: {"headers": {"Origin": WEBSITE}},
    "GET feeds.calendar_feed": lambda o: {"at": {"token": o.feed()}},
    "PATCH api.patch_agent": lambda o: {"json": {"settings": {"name": o.fresh()}}},
    "POST api.test_endpoint": lambda o: {"json": {}},
    "PUT api.put_file": lambda o: {"json": {"text": _a_commented_file(o)}},
    "PUT api.put_secret": lambda o: {"json": {"value": o.fresh()}},
    "DELETE api.delete_secret": lambda o: {"at": {"name": o.secret()}},
    "POST api.resolve_conflict": lambda o: {"json": o.conflict()},
    "POST api.publish_draft": lambda o: {"json": {}},
    "GET api.get_version": lambda o: {"at": {"number": 1}},
    "POST api.roll_back": lambda o: {"at": {"number": o.last_version()}, "json": {}},
    "POST api.place_call": lambda o: {"json": {"number": CALLEE}},
    "GET api.get_call": _a_call,
    "DELETE api.delete_call": _a_call,
    "GET api.get_recording": _a_recording,
    "POST api.hang_up_call": _a_call,
    "POST api.erase_caller": lambda o: {"json": {"caller": o.call("caller")}},
    "PUT api.set_notice": lambda o: {"json": {"say": o.fresh("We are closed for day")}},
    "DELETE api.remove_notice": Owner.closed,
    "PATCH api.mark_message": lambda o: {"at": _a_message(o), "json": {"handled": True}},
    "POST api.decide_approval": lambda o: {"at": {"id": o.job(hold)}, "json": {"allow": False}},
    "POST api.retry_trouble": lambda o: {"at": {"id": o.job(give_up)}},
    "PATCH api.patch_office": lambda o: {"json": {"settings": {"max_calls": 3}}},
    "POST api.answer_questions": lambda o: {"json": {"ids": o.question(), "say": o.fresh()}},
    "POST api.make_questions_examples": lambda o: {
        "json": {"ids": o.question(), "of": {"kind": "answer", "id": "payment"}}
    },
    "POST api.dismiss_questions": lambda o: {"json": {"ids": o.question()}},
    "POST api.restore_questions": lambda o: {"json": {"ids": o.question()}},
}
