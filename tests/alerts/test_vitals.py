import os
import time
from types import SimpleNamespace

import pytest

from appliance.store import outbox, vitals
from tests.messages.post_room import query, start_call

GB = 10**9


@pytest.mark.parametrize(
    ("size", "free", "files", "troubled", "fault"),
    [
        (1000 * GB, 3 * GB, 500, [], None),
        (1000 * GB, 1.9 * GB, 500, [], "only 1.9 GB of 1,000.0 GB is free"),
        (8 * GB, 0.9 * GB, 500, [], None),
        (8 * GB, 0.9 * GB, 500, ["disk"], "only 900 MB of 8.0 GB is free"),
        (8 * GB, 4 * GB, 10, [], "there is room for only 10 more files"),
    ],
)
def test_when_a_disk_is_filling(monkeypatch, tmp_path, size, free, files, troubled, fault):
    space = SimpleNamespace(f_frsize=1, f_blocks=size, f_bavail=free, f_files=1000, f_favail=files)
    monkeypatch.setattr(os, "statvfs", lambda _: space)
    assert vitals.disk(tmp_path / "not/made/yet", troubled).fault == (fault and f"{fault} in {tmp_path}")


def add_job(data, key="key", destination="", **columns):
    call = start_call(data)

    def add(db):
        id = outbox.enqueue(
            db, "webhook" if destination else "mail", {}, call_id=call, key=key, destination=destination
        )
        for name, value in columns.items():
            db.execute(f"UPDATE outbox SET {name} = ? WHERE id = ?", (value, id))

    query(data, add)


def faults(data, troubled=()):
    return {each.key: each.fault for each in vitals.records(data, troubled) if each.fault}


@pytest.mark.parametrize(
    ("attempts", "due_in", "troubled", "is_stuck"),
    [(7, 300, [], False), (8, 5, [], True), (1, 3600, [], True), (1, 5, ["outbox mail"], True)],
)
def test_when_the_outbox_is_stuck(data, attempts, due_in, troubled, is_stuck):
    add_job(
        data, attempts=attempts, due=time.monotonic() + due_in, error="no answer", created_at="1970-01-01"
    )
    assert faults(data, troubled) == ({"outbox mail": "jobs waiting: 1; no answer"} if is_stuck else {})


def test_each_destination_is_judged_alone_and_approvals_may_wait(data):
    add_job(data, "held", state="held")
    add_job(data, "refused", state="failed", error="no such mailbox")
    add_job(data, "forgotten", "crm", due=-100)
    add_job(data, "next", "chat", due=-100)
    add_job(data, "on its way", "chat", state="running")
    assert faults(data) == {
        "given_up mail": "jobs given up: 1; no such mailbox",
        "outbox webhook crm": "jobs waiting: 1; nothing is sending them",
    }


def test_a_damaged_database_is_reported_and_left_alone(data):
    data.mkdir()
    (data / "deskbell.db").write_text("not a database" * 100)
    assert "not a database" in faults(data)["records"]
    assert (data / "deskbell.db").read_text() == "not a database" * 100
