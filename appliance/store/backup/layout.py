"""What a backup holds, and where each part lives on a box."""

import contextlib
import os
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from appliance.errors import DeskbellError
from appliance.store import room
from appliance.store.backup import PLAN_FILE
from appliance.store.database import FILE_NAME, private_file

# The archive's folders. `data` has the files below, and the others whatever theirs do.
DATA, OFFICE, DRAFTS, RECORDINGS = PARTS = "data", "office", "drafts", "recordings"

ERASED_FILE = "erased.txt"
# Beside the database: the calendar feeds' tokens, and the web page's certificates and name.
SMALL_FILES = (ERASED_FILE, "feeds.json", "authority.pem", "server.pem", "local-name")

SCRATCH = ".backing-up"
UNPACKED = ".restoring"
ASIDE = "before-restore"
ID_FILE = "backup-id"

# Patterns. These are made from the office and the database, and would be wrong beside restored ones.
DERIVED = ("last-good-office*", "scratch-calendar")
# All that the box writes, for an office whose folder is the data folder too.
THE_BOXS_OWN = (
    *(f"{FILE_NAME}*", *SMALL_FILES, DRAFTS, RECORDINGS, *DERIVED, f"{ASIDE}-*", ID_FILE),
    *("cache.db*", "alerts.json", "couriers", "open-calls*", "*.lock", "*.sock"),
)


def belongs(member: tarfile.TarInfo) -> bool:
    part, *within = member.name.split("/")
    if part not in PARTS or any(each in ("", ".", "..") or "\0" in each for each in within):
        return False
    if not within:
        return member.isdir()
    if member.issym():
        target = os.path.normpath(Path(member.name).parent / member.linkname)
        return part == OFFICE and Path(target).is_relative_to(OFFICE)
    if part in (DATA, RECORDINGS):
        return (
            member.isfile()
            and len(within) == 1
            and (part == RECORDINGS or within[0] in (FILE_NAME, *SMALL_FILES))
        )
    return member.isfile() or member.isdir()


@contextlib.contextmanager
def sole_use(data: Path, patience_s: float = 0) -> Iterator[None]:
    """One backup or restore at a time, and none that would leave the daemon files which it cannot open."""
    if os.geteuid() == 0 and data.exists() and data.stat().st_uid != 0:
        raise DeskbellError(
            f"{data} belongs to another user than root. Run this as that user, with - for the file"
            " if they cannot reach it."
        )
    if is_read_only(data):
        yield
        return
    try:
        lock = FileLock(private_file(data, "backup.lock")).acquire(timeout=patience_s)
    except Timeout:
        raise DeskbellError(f"A backup or a restore of {data} is under way. Try again after it.") from None
    with lock:
        yield


def is_read_only(data: Path) -> bool:
    """As a failing card becomes, when a backup matters most. Nothing can change, so nothing needs a lock."""
    return room.trouble(data) == room.READ_ONLY


def clear_leftovers(data: Path) -> None:
    """The copies of a backup or a restore that was killed. Those of one under way go when it ends."""
    left = [data / SCRATCH, data / UNPACKED, data / RECORDINGS / UNPACKED]
    if any(map(Path.exists, left)) and not (data / PLAN_FILE).exists():
        with contextlib.suppress(DeskbellError), sole_use(data):
            for folder in left:
                shutil.rmtree(folder, ignore_errors=True)
