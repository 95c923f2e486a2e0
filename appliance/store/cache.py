"""Keeps what was computed from the office's own text, so that a restart need not compute it again.

Nothing here is precious, and nothing here came from a caller.
"""

import hashlib
import logging
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from appliance.errors import DeskbellError
from appliance.store import database, room
from appliance.store.recordings import RESERVE_BYTES

log = logging.getLogger(__name__)

FILE_NAME = "cache.db"
_SPARED = 2000  # so that a demo, or an edit that is undone, does not cost the office its cache
_BATCH = 64  # results kept at a time, so that an interrupted start resumes


class Cache:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._unwritten: dict[bytes, bytes] = {}  # what the disk had no room for
        self._used: set[bytes] = set()
        self._lock = threading.Lock()  # A changed office is prepared on another thread than its calls.
        try:
            self._db = _open(database.private_file(data, FILE_NAME))
        except DeskbellError:
            if not room.trouble(data):
                raise
            self._db = _open_what_there_is(data / FILE_NAME)

    def get(self, maker: str, text: str) -> bytes | None:
        """`maker` names the model and the settings that the result depends on."""
        key = _key(maker, text)
        held = self._unwritten.get(key)
        found = self._select("SELECT value FROM results WHERE key = ?", key) if held is None else [(held,)]
        if found:
            self._used.add(key)
        return found[0][0] if found else None

    def put(self, maker: str, results: Mapping[str, bytes]) -> None:
        rows = [(_key(maker, text), value) for text, value in results.items()]
        self._used.update(key for key, _ in rows)
        has_room = shutil.disk_usage(self._data).free >= RESERVE_BYTES
        if not (has_room and self._change("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)):
            self._unwritten.update(rows)

    def fill(
        self,
        maker: str,
        texts: Sequence[str],
        make: Callable[[str], bytes],
        apply: Callable[[Callable[[str], bytes], list[str]], Iterable[bytes]] = map,
    ) -> list[bytes]:
        """A result for each text. What is missing is made with `apply`, which may be a pool's `map`."""
        results: list[bytes] = []
        for start in range(0, len(texts), _BATCH):
            batch = {text: self.get(maker, text) for text in texts[start : start + _BATCH]}
            missing = [text for text, found in batch.items() if found is None]
            made = dict(zip(missing, apply(make, missing), strict=True))
            self.put(maker, made)
            results += [batch[text] or made.get(text, b"") for text in texts[start : start + _BATCH]]
        return results

    def drop_unused(self) -> None:
        """Frees the older part of what nothing has asked for since the last time."""
        keys = self._select("SELECT key FROM results ORDER BY rowid DESC")
        used, self._used = self._used, set()
        self._unwritten = {key: value for key, value in list(self._unwritten.items()) if key in used}
        unused = [row for row in keys if row[0] not in used]
        self._change("DELETE FROM results WHERE key = ?", unused[_SPARED:])

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _select(self, sql: str, *values: bytes) -> list[tuple[bytes]]:
        """What a failing disk will not give back is made again."""
        try:
            with self._lock:
                return self._db.execute(sql, values).fetchall()
        except sqlite3.Error:
            return []

    def _change(self, sql: str, rows: Sequence[tuple[bytes, ...]]) -> bool:
        try:
            with self._lock, self._db:
                self._db.executemany(sql, rows)
        except sqlite3.Error as error:
            log.debug("Cannot write to the cache: %s", error)
            return False
        return True


def _open(path: Path) -> sqlite3.Connection:
    with database.explained(path):
        db = sqlite3.connect(path, timeout=10, check_same_thread=False)
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB NOT NULL)"
        )
    return db


def _open_what_there_is(path: Path) -> sqlite3.Connection:
    try:
        return database.connect_to_read(path)
    except sqlite3.Error:
        return sqlite3.connect(":memory:", check_same_thread=False)


def _key(maker: str, text: str) -> bytes:
    return hashlib.blake2b(f"{maker}\0{text}".encode(), digest_size=16).digest()
