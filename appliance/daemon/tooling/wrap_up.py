"""After a call: its summary and outputs go in the record, and then its end hooks run.

It is a job in the outbox from the call's first moment, so it is done even if the box dies during the call.
"""

import sqlite3
from dataclasses import dataclass, field
from typing import Any

from appliance.daemon.posts import Posts, Seat
from appliance.store import outbox, reader, writer
from appliance.store.outbox import Job
from appliance.store.writer import Store
from appliance.tools import work
from appliance.tools.work import Work, key_of

JOB_KIND = "wrap_up"


@dataclass
class Coverage:
    """The part of a call that its wrap-up is about."""

    seats: list[Seat] = field(default_factory=list)
    since_s: float = 0
    since_tool: int = 0


def plan_wrap_up(store: Store, call_id: str, coverage: Coverage) -> None:
    """Again whenever what it covers, or what tools have stored, has changed."""
    seats = coverage.seats
    payload = {
        "agents": list(dict.fromkeys(seat.agent_id for seat in seats)),
        "since_s": coverage.since_s,
        "since_tool": coverage.since_tool,
        "vars": dict(seats[-1].desk.call.variables),
        "userdata": dict(seats[-1].desk.userdata),
        "outputs": {name: value for seat in seats for name, value in seat.desk.outputs.items()},
    }

    def plan(db: sqlite3.Connection) -> None:
        key = key_of(call_id, JOB_KIND)
        outbox.save(
            db, outbox.enqueue(db, JOB_KIND, payload, call_id=call_id, key=key, after_call=True), payload
        )

    store.note(plan)


async def wrap_up(job: Job, posts: Posts, store: Store) -> None:
    record = await store.transact(lambda db: reader.record_of(db, job.call_id))
    agents = [agent for agent in job.payload["agents"] if agent in posts.office.agents]
    seats = [posts.seat_afterwards(agent, record, job.payload) for agent in agents]
    if not seats:
        return
    covered = record | {
        "transcript": [turn for turn in record["transcript"] if turn["at"] >= job.payload["since_s"]],
        "tools": record["tools"][job.payload["since_tool"] :],
    }
    summary = await seats[-1].post.aide.summary(seats[-1].desk, covered)
    extracted: dict[str, Any] = {}
    for seat in seats:
        found = await seat.post.aide.outputs(seat.desk, covered, job.payload["outputs"])
        extracted |= {
            name: value for name, value in found.items() if value is not None or name not in extracted
        }

    def write_down(db: sqlite3.Connection) -> None:
        writer.wrap_up(db, job.call_id, summary or None, extracted)
        hooks = [(seat, tool) for seat in seats for tool in seat.desk.agent.hooks.on_call_end]
        for position, (seat, tool) in enumerate(hooks, start=-len(hooks)):
            hook = Work(
                job.call_id,
                seat.agent_id,
                tool,
                {},
                key_of(job.key, position),
                writer.LAST_POSITION + position,
            )
            outbox.enqueue(
                db,
                work.JOB_KIND,
                hook.payload(seat.desk.values),
                call_id=job.call_id,
                key=hook.key,
                destination=tool,
            )

    await store.transact(write_down)
