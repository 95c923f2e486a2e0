"""What the data folder keeps of an office: its draft, its versions, and the contents that they refer to."""

import contextlib
import hashlib
import hmac
import os
import re
import secrets
import time
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from appliance.config import disk
from appliance.errors import DeskbellError

MOST_VERSIONS = 50
NO_FILE = "none"  # the revision of a file that does not exist

_MOST_LOOSE = 200  # contents that only an open form may still refer to
_LOOSE_S = 7 * 86_400
_RECENT_S = 60  # another request may be about to refer to it


class Pending(BaseModel):
    base: str  # the revision of the published file when the draft took it up
    ours: str


class Version(BaseModel):
    number: int
    at: datetime
    note: str
    from_the_page: bool
    files: dict[str, str]  # revisions, by name


class Journal(BaseModel):
    """A publish that has begun. Whoever finds it finishes it."""

    files: dict[str, Pending]
    version: Version


class State(BaseModel):
    draft: dict[str, Pending] = {}
    underway: Journal | None = None


class Ledger:
    def __init__(self, office: Path, data: Path) -> None:
        # Each office has its own, since one data folder may serve several in turn.
        self.home = data / "drafts" / hashlib.sha256(os.fsencode(office.resolve())).hexdigest()[:12]
        self._data, self._contents, self._versions = data, self.home / "contents", self.home / "versions"
        self._lock = FileLock(self.home / "lock", mode=disk.PRIVATE)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        try:
            for folder in (self._data, self.home.parent, self.home, self._contents, self._versions):
                disk.make_folder(folder, 0o700)
            with self._lock:
                yield
        except OSError as error:
            raise DeskbellError(f"Cannot use {error.filename or 'the disk'}: {error.strerror}.") from error

    def digest(self, content: bytes | None) -> str:
        """Keyed, or a revision would let anyone who sees it try out passwords."""
        return NO_FILE if content is None else hmac.new(self._key, content, "sha256").hexdigest()[:32]

    def keep(self, content: bytes | None) -> str:
        revision = self.digest(content)
        if content is not None:
            try:
                os.utime(self._contents / revision)
            except FileNotFoundError:
                with self.locked():
                    disk.write(self._contents / revision, content)
        return revision

    def has(self, revision: str) -> bool:
        is_one = re.fullmatch("[0-9a-f]{32}", revision)
        return revision == NO_FILE or bool(is_one and (self._contents / revision).exists())

    def content(self, revision: str) -> bytes | None:
        return None if revision == NO_FILE else (self._contents / revision).read_bytes()

    def state(self) -> State:
        path = self.home / "draft.json"
        return State.model_validate_json(path.read_bytes()) if path.exists() else State()

    def save(self, state: State) -> None:
        disk.write(self.home / "draft.json", state.model_dump_json().encode())
        self._tidy(state)

    def versions(self) -> list[Version]:
        """The newest first."""
        with self.locked():
            found = [Version.model_validate_json(path.read_bytes()) for path in self._versions.glob("[0-9]*")]
        return sorted(found, key=lambda version: -version.number)

    def add(self, version: Version) -> None:
        disk.write(self._versions / f"{version.number}.json", version.model_dump_json().encode())
        (self._versions / f"{version.number - MOST_VERSIONS}.json").unlink(missing_ok=True)

    @cached_property
    def _key(self) -> bytes:
        if not (path := self.home / "key").exists():
            with self.locked():
                if not path.exists():
                    disk.write(path, secrets.token_bytes(32))
        return path.read_bytes()

    def _tidy(self, state: State) -> None:
        pending = [*state.draft.values(), *(state.underway.files.values() if state.underway else ())]
        versions = [*self.versions(), *([state.underway.version] if state.underway else ())]
        used = {revision for each in pending for revision in (each.base, each.ours)}
        used.update(revision for version in versions for revision in version.files.values())
        ages = ((time.time() - path.stat().st_mtime, path) for path in self._contents.iterdir())
        for index, (age, path) in enumerate(sorted(each for each in ages if each[1].name not in used)):
            if age > (_RECENT_S if index >= _MOST_LOOSE else _LOOSE_S):
                path.unlink()
