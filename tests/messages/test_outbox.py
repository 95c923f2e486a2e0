import sqlite3

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from appliance.store import database, messages, outbox
from tests.messages.post_room import query

CALLS = ("a", "b")
ADD_CALL = (
    "INSERT INTO calls (id, direction, channel, caller, dialled, agent, started_at)"
    " VALUES (?, 'inbound', 'sip', '+13125550143', '100', 'desk', '2026-03-05T09:00:00-06:00')"
)


def in_memory():
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    db.executescript("".join(script.read_text() for script in database.MIGRATIONS))
    db.executemany(ADD_CALL, CALLS)
    return db


class Outbox(RuleBasedStateMachine):
    """Against a model that is a dictionary."""

    def __init__(self):
        super().__init__()
        self.db, self.now = in_memory(), 1
        self.jobs, self.ended, self.ids = {}, set(), set()

    def having(self, *states):
        return [job for job in self.jobs.values() if job["state"] in states]

    def release(self, job):
        job["state"] = "waiting" if job["after_call"] and job["call"] not in self.ended else "queued"

    @rule(
        key=st.sampled_from("klmnop"),
        call=st.sampled_from(CALLS),
        held=st.booleans(),
        after_call=st.booleans(),
    )
    def enqueue(self, key, call, held, after_call):
        id = outbox.enqueue(
            self.db,
            "job",
            {"said": key},
            call_id=call,
            key=key,
            held=held,
            after_call=after_call,
            destination=call,
        )
        if key not in self.jobs:
            assert id not in self.ids
            self.ids.add(id)
            self.jobs[key] = {
                "id": id,
                "call": call,
                "after_call": after_call,
                "state": "held",
                "due": 0,
                "error": None,
            }
            if not held:
                self.release(self.jobs[key])
        assert id == self.jobs[key]["id"]

    @rule(call=st.sampled_from(CALLS))
    def end_call(self, call):
        self.db.execute("UPDATE calls SET outcome = 'caller_hung_up' WHERE id = ?", (call,))
        self.ended.add(call)
        for job in self.having("waiting"):
            self.release(job)

    @precondition(lambda self: self.jobs)
    @rule(pick=st.data(), allow=st.booleans())
    def decide(self, pick, allow):
        key = pick.draw(st.sampled_from(sorted(self.jobs)))
        job, decided = self.jobs[key], outbox.decide(self.db, self.jobs[key]["id"], allow)
        assert bool(decided) == (job["state"] == "held")
        if decided:
            job["state"] = "denied"
            if allow:
                self.release(job)
            assert (decided.state, decided.payload) == (job["state"], {"said": key})

    @rule(courier=st.sampled_from(["daemon", "chat"]))
    def claim(self, courier):
        found = [
            job.id
            for to in outbox.destinations(self.db, "job")
            for job in outbox.due(self.db, "job", to, self.now, 9)
        ]
        due = [job for job in self.having("queued") if job["due"] <= self.now]
        assert sorted(found) == [job["id"] for job in due]
        assert sorted(found) == [job.id for job in outbox.due_in_calls(self.db, CALLS, self.now)]
        for job in due:
            outbox.claim(self.db, job["id"], courier)
            job.update(state="running", courier=courier)

    @precondition(lambda self: self.having("running"))
    @rule(state=st.sampled_from(["done", "queued", "failed"]))
    def settle(self, state):
        job = self.having("running")[0]
        job.update(state=state, error=None if state == "done" else "down", due=self.now + 5)
        if state == "done":
            outbox.finish(self.db, job["id"])
            outbox.save(self.db, job["id"], {"said": "too late"})
        elif state == "queued":
            outbox.postpone(self.db, job["id"], "down", job["due"])
        else:
            outbox.give_up(self.db, job["id"], "down")

    @rule()
    def retry_all(self):
        for job in self.jobs.values():
            can = job["state"] in ("queued", "failed") and bool(job["error"])
            assert outbox.retry(self.db, job["id"]) == can
            if can:
                job.update(state="queued", due=0)

    @rule(seconds=st.sampled_from([1, 5]))
    def wait(self, seconds):
        self.now += seconds

    @rule()
    def restart_the_daemon(self):
        outbox.take_back(self.db, "daemon")
        outbox.make_all_due(self.db)
        for job in self.having("running", "queued"):
            if job["state"] == "queued" or job["courier"] == "daemon":
                job.update(state="queued", due=0)

    @invariant()
    def agrees(self):
        stored = filter(None, (outbox.get(self.db, id) for id in self.ids))
        assert {job.key: (job.state, job.payload) for job in stored} == {
            key: (job["state"], {} if job["state"] in ("done", "denied") else {"said": key})
            for key, job in self.jobs.items()
        }
        assert [job.id for job in outbox.held(self.db)] == [job["id"] for job in self.having("held")]
        assert [job.id for job in outbox.troubled(self.db)] == [
            job["id"] for job in self.jobs.values() if job["error"]
        ]


TestOutbox = Outbox.TestCase
TestOutbox.settings = settings(max_examples=100, stateful_step_count=40)


def test_a_job_among_ten_thousand_takes_sqlite_no_more_steps_than_one_among_ten():
    def steps(queued):
        db, counted = in_memory(), []
        for number in range(queued):
            id = outbox.enqueue(db, "mail", {}, call_id="a", key=str(number), after_call=number % 3 == 0)
            if number % 3 == 1:
                outbox.postpone(db, id, "down", 100)
        db.set_progress_handler(lambda: counted.append(1), 1)
        outbox.enqueue(db, "mail", {}, call_id="b", key="new", after_call=True)
        db.execute("UPDATE calls SET outcome = 'caller_hung_up' WHERE id = 'b'")
        assert outbox.couriers(db) == []
        assert len(outbox.due_in_calls(db, ["b"], 1)) == 1
        [destination] = outbox.destinations(db, "mail")
        [job] = outbox.due(db, "mail", destination, 1, 1)
        outbox.finish(db, outbox.claim(db, job.id, "daemon").id)
        return len(counted)

    assert steps(10_000) == steps(10)


def test_messages_from_format_1_are_in_the_inbox_and_can_be_handled(data):
    data.mkdir()
    old = sqlite3.connect(data / database.FILE_NAME)
    old.executescript(f"{database.MIGRATIONS[0].read_text()}; PRAGMA user_version = 1")
    with old:
        old.execute(ADD_CALL, ("a",))
        old.execute(
            "INSERT INTO messages VALUES (1, 'a', 'Pat', NULL, 'Call me', 1), (2, 'a', NULL, NULL, 'I', 0)"
        )
    old.close()
    second, first = query(data, messages.inbox)
    assert (first["text"], first["at"], first["agent"]) == ("Call me", "2026-03-05T09:00:00-06:00", "desk")
    assert (first["confirmed"], second["confirmed"], first["handled"]) == (True, False, False)
    assert [query(data, lambda db, id=id: messages.mark_handled(db, id)) for id in (1, 3)] == [True, False]
    assert query(data, lambda db: messages.inbox(db, handled=False)) == [second]
    assert [each["handled"] for each in query(data, lambda db: messages.of_call(db, "a"))] == [True, False]
    query(data, lambda db: messages.mark_handled(db, 1, False))
    assert query(data, messages.inbox) == [second, first]
