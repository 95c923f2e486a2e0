from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from appliance.cli import status
from appliance.cli.office import office_at
from appliance.daemon.phone.switchboard import Switchboard
from appliance.daemon.status import status_of
from tests.support import GARAGE


class Call:
    id, outcome, now = "abc", None, datetime(2027, 3, 2, tzinfo=UTC)
    facts = SimpleNamespace(direction="inbound", channel="sip", caller="204", dialled="200", answered_at=now)
    seat = SimpleNamespace(agent_id="desk", desk=SimpleNamespace(call=facts))


@pytest.mark.parametrize(
    ("served", "turned_away", "legs", "in_progress", "others"),
    [(8, 1, 10, "8 of 8", 2), (0, 0, 4, "0 of 8", 4), (9, 0, 9, "8 of 8, and 1 on the spare line", 0)],
)
def test_only_the_calls_that_an_agent_serves_count(
    monkeypatch, capsys, tmp_path, served, turned_away, legs, in_progress, others
):
    reception = SimpleNamespace(office=office_at(GARAGE), models=SimpleNamespace(in_use=list), fault=None)
    reception.is_draining, reception.store = False, SimpleNamespace(folder=tmp_path)
    board = Switchboard(reception, None)
    reception.calls = [Call() for _ in range(served + turned_away)]
    board.turned_away, board.legs = set(reception.calls[served:]), range(legs)
    monkeypatch.setattr(status, "ask", lambda *_: status_of(reception, board))
    status.run(SimpleNamespace(data=None, json=False))
    shown = capsys.readouterr().out
    assert f"Calls in progress: {in_progress}\n" in shown
    assert f"Other open SIP calls: {others} " in shown if others else "Other open" not in shown
