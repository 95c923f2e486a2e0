"""Writes call records turn by turn, on a thread of its own so that no caller waits for the disk."""

import asyncio
import contextlib
import json
import secrets
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from appliance.log_context import for_call
from appliance.outcomes import Miss, Outcome, ToolStatus
from appliance.store import database, questions, reader
from appliance.store.recordings import Recordings, name_for
from appliance.store.scribe import Scribe

LAST_POSITION = 2**31  # those just before it are for the end hooks

Statement = tuple[str, tuple[Any, ...]]


class Store:
    def __init__(self, data: Path) -> None:
        self.folder = data
        self._scribe = Scribe(data)
        self._thread = ThreadPoolExecutor(1, "store")
        self.recordings = Recordings(data)

    @property
    def fault(self) -> str | None:
        """Why the disk takes no writes, as of the last one."""
        return self._scribe.fault

    def write(self, *statements: Statement) -> Future[None]:
        """One transaction, after all that were asked for before it."""
        return self.note(partial(_execute, statements=statements))

    def note(self, work: Callable[[sqlite3.Connection], None]) -> Future[None]:
        """For what nobody is told the outcome of. If the disk refuses it, it is done once the disk mends."""
        return self._thread.submit(copy_context().run, self._scribe.note, work)

    def submit[Result](self, work: Callable[[sqlite3.Connection], Result]) -> Future[Result]:
        """Done in its turn or not at all. No other process can write meanwhile."""
        return self._thread.submit(copy_context().run, self._scribe.transact, work)

    async def transact[Result](self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Returns once it is on the disk. It is not given up when the task that asked for it is cancelled."""
        done = asyncio.wrap_future(self.submit(work))
        done.add_done_callback(asyncio.Future.exception)  # `shield` would log a failure that nobody waits for
        await asyncio.wait([done])
        return done.result()

    def close_lost_calls(self) -> None:
        """For a daemon that is starting: whatever calls are still open, its forerunner died in."""
        lost = "UPDATE calls SET outcome = 'gateway_lost' WHERE outcome IS NULL AND channel = ?"
        self.write(*((lost, (channel,)) for channel in database.DAEMON_CHANNELS))

    def close(self) -> None:
        self.recordings.close()  # first, since a new file is still to be named in its record
        self._thread.shutdown()
        self._scribe.close()


def _execute(db: sqlite3.Connection, statements: Sequence[Statement]) -> None:
    for sql, values in statements:
        db.execute(sql, values)


def tool_run(
    call_id: str,
    position: int,
    name: str,
    args: Mapping[str, Any],
    status: ToolStatus,
    duration_ms: int | None,
) -> Statement:
    row = (call_id, position, name, json.dumps(dict(args)), status, duration_ms)
    return "INSERT OR REPLACE INTO tool_runs VALUES (?, ?, ?, ?, ?, ?)", row


def wrap_up(db: sqlite3.Connection, call_id: str, summary: str | None, extracted: Mapping[str, Any]) -> None:
    db.execute(
        "UPDATE calls SET summary = ?, extracted = ? WHERE id = ?", (summary, json.dumps(extracted), call_id)
    )


class CallRecord:
    def __init__(
        self,
        store: Store,
        channel: str,
        caller: str,
        dialled: str,
        agent: str,
        started: datetime,
        direction: str = "inbound",
    ) -> None:
        self.id = secrets.token_hex(8)
        self._store = store
        self._positions = 0
        self._recording = name_for(self.id, started)
        # Part of every write, so that a record whose first write met a full disk still takes the later ones.
        self._exists: Statement = (
            "INSERT OR IGNORE INTO calls (id, direction, channel, caller, dialled, agent, started_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            (self.id, direction, channel, caller, dialled, agent, started.isoformat(timespec="seconds")),
        )
        self._statements = [self._exists]
        self._write()

    def from_memory(self) -> reader.Record:
        """Its turns and tool runs, for when the disk does not have them."""
        with contextlib.closing(database.in_memory()) as db:
            _execute(db, list(self._statements))
            return reader.record_of(db, self.id)

    def next_position(self) -> int:
        """A place for a turn or a tool run. Writing to it again replaces what it held."""
        self._positions += 1
        return self._positions

    def turn(self, position: int, role: str, text: str, at: float, **details: Any) -> None:
        row = (self.id, position, role, text, round(at, 2), json.dumps(details))
        self._write(("INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?)", row), self._lasted(at))

    def forget_turn(self, position: int) -> None:
        self._write(("DELETE FROM turns WHERE call_id = ? AND position = ?", (self.id, position)))

    def tool(
        self, position: int, name: str, args: Mapping[str, Any], status: ToolStatus, duration_ms: int | None
    ) -> None:
        self._write(tool_run(self.id, position, name, args, status, duration_ms))

    def unanswered(self, agent: str, asked: Sequence[tuple[str, Miss]]) -> None:
        if asked:
            self._store.note(lambda db: questions.add(db, self.id, agent, asked))

    def finish(self, outcome: Outcome, at: float) -> None:
        # In this order, since the call is counted with its length as it gets its outcome.
        self._write(self._lasted(at), ("UPDATE calls SET outcome = ? WHERE id = ?", (outcome, self.id)))

    def explain(self, cause: str) -> None:
        self._write(("UPDATE calls SET cause = ? WHERE id = ?", (cause, self.id)))

    def add_sound(self, frame: int, sound: bytes, rate: int) -> Future[None]:
        return self._store.recordings.write(self._recording, frame, sound, rate)

    def name_the_recording(self) -> None:
        self._write(("UPDATE calls SET recording = ? WHERE id = ?", (self._recording, self.id)))

    def _lasted(self, at: float) -> Statement:
        return "UPDATE calls SET duration_s = max(duration_s, ?) WHERE id = ?", (round(at, 2), self.id)

    def _write(self, *statements: Statement) -> Future[None]:
        self._statements += statements
        return for_call(self.id).run(self._store.write, self._exists, *statements)
