import contextlib
import html
import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from jsonschema import Draft202012Validator
from prometheus_client.parser import text_string_to_metric_families

from appliance.admin.status.statistics import edges_of
from appliance.control import client as control
from appliance.daemon.alerts.wording import described
from appliance.store import database, tallies
from appliance.store.vitals import Reading
from appliance.store.writer import Store
from tests.daemon.box import add_trunk
from tests.store.records import add_call
from tests.web.signing_in import bearer
from tests.web.sites import until

UP, DOWN = ({"name": "main", "registered": each, "detail": "403 Forbidden"} for each in (True, False))
DEAF = {"role": "stt", "name": "server", "ok": False, "detail": "it does not answer"}


@pytest.fixture
def store(data):
    with contextlib.closing(Store(data)) as opened:
        yield opened


@pytest.fixture
def reported(monkeypatch):
    """What the daemon says. The journey has a real one."""
    status = {"ready": True, "trunks": [UP], "max_calls": 8}
    monkeypatch.setattr(control, "ask", lambda *_: status)
    return status


def test_with_no_daemon_it_says_so_and_still_has_the_counts(client, store):
    call = add_call(store, outcome="transferred")
    page = client.get("/").text
    assert "is not running" in page and "Connect your phone line" in page and "How calls ended" in page
    assert client.get("/api/status").json["running"] is False
    assert client.get("/api/statistics?period=24h").json["total"]["outcomes"] == {"transferred": 1}
    assert client.post(f"/api/calls/{call.id}/hang-up").status_code == 503


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({}, "Nobody is on the line"),
        ({"ready": False}, "getting ready"),
        ({"trunks": []}, "no phone line yet"),
        ({"trunks": [DOWN]}, "Calls cannot reach"),
        ({"trunks": [UP, DOWN]}, "Not connected: 403 Forbidden"),
        ({"engines": [DEAF]}, "It cannot hear callers"),
        ({"engines": [DEAF, DEAF | {"ok": True}]}, "one of its engines is down"),
        ({"fault": "No such voice"}, "No such voice"),
        ({"troubles": [described(Reading("disk", "", "only 9 MB is free"))]}, "only 9 MB is free"),
    ],
)
def test_it_says_how_the_box_is(client, reported, change, shown):
    reported |= change
    assert shown in client.get("/").text


def test_it_does_not_claim_to_answer_while_the_agent_is_off(office, client, reported):
    add_trunk(office, "sip.example.com")
    with (office / "agents" / "desk.yaml").open("a") as file:
        file.write("\nenabled: false\n")
    page = client.get("/").text
    assert "is turned off" in page and "is answering calls" not in page
    reported["trunks"] = [UP, UP | {"name": "second"}]
    assert "the phone line main is turned off" in client.get("/").text


def test_it_says_when_the_office_is_closed_for_the_day(office, client, reported):
    assert "Closed until" not in client.get("/").text
    with (office / "agents" / "desk.yaml").open("a") as file:
        file.write("\nnotice: {say: We are snowed in., until: 2099-01-01}\n")
    until(lambda: "Callers hear: “We are snowed in.”" in client.get("/").text)


def test_a_part_is_sent_again_only_when_it_has_changed(client, reported, store):
    now, trends = map(html.unescape, re.findall(r'hx-get="(/status/.*?)"', client.get("/?period=30d").text))
    assert client.get(now).status_code == client.get(trends).status_code == 204
    reported["ready"] = False
    add_call(store)
    assert "getting ready" in client.get(now).text and "The last 30 days" in client.get(trends).text


@pytest.mark.parametrize("zone", [ZoneInfo("America/Chicago"), ZoneInfo("Asia/Kathmandu")])
def test_days_and_hours_are_the_offices(store, data, zone):
    for day, hour, minute in ((31, 23, 59), (32, 0, 0), (32, 23, 59), (33, 0, 0)):  # Chicago's 32nd has 25 h.
        add_call(store, at=datetime(2026, 10, 1, hour, minute, tzinfo=zone) + timedelta(day - 1))
    now = datetime(2026, 11, 2, 0, 30, tzinfo=zone).astimezone(UTC)
    with contextlib.closing(database.connect(data)) as db:
        days, hours = (
            [tallies.between(db, *each).outcomes.total() for each in pairwise(edges_of(period, now, zone))]
            for period in ("7d", "24h")
        )
    assert (days, hours) == ([0, 0, 0, 0, 1, 2, 1], [0] * 22 + [1, 1])


def test_prometheus_reads_the_metrics_with_a_token(app, client, store, data, reported):
    call = add_call(store, outcome=None)
    call.turn(1, "agent", "Yes.", 1, timings={"stt_ms": 50, "gap_ms": 601})
    call.finish("completed", 5)
    store.write().result()
    client.delete(f"/api/calls/{call.id}")  # A counter that fell would read as a restart.
    assert app.test_client().get("/metrics").status_code == 401
    families = text_string_to_metric_families(app.test_client().get("/metrics", headers=bearer(data)).text)
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    expected = {
        ("deskbell_calls_total", "completed"): 1,
        ("deskbell_reply_seconds_bucket", "0.6"): 0,
        ("deskbell_reply_seconds_bucket", "0.8"): 1,
        ("deskbell_reply_seconds_bucket", "+Inf"): 1,
        ("deskbell_reply_seconds_sum",): 0.601,
        ("deskbell_calls_in_progress", "sip"): 0,
        ("deskbell_trunk_up", "main"): 1,
        ("deskbell_outbox_jobs", "failed"): 0,
    }
    assert expected.items() <= found.items()


def test_the_description_is_whole_and_true(app, client, store):
    reply = client.get("/api/openapi.json")
    paths, components = reply.json["paths"], reply.json["components"]
    assert set(re.findall(r'"\$ref":\s*"(.*?)"', reply.text)) <= {
        f"#/components/schemas/{name}" for name in components["schemas"]
    }
    operations = [operation for methods in paths.values() for operation in methods.values()]
    routes = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    assert len({each["operationId"] for each in operations}) == len(operations) == len(routes) - 1
    assert all(each["description"] for each in operations)
    add_call(store, "Hello")
    for path in ("/api/calls", "/api/status", "/api/statistics"):
        schema = paths[path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": components}).validate(client.get(path).json)
