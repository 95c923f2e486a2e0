"""What a backup holds, and where each part lives on a box."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from appliance.errors import DeskbellError
from appliance.store.database import private_file

# The archive's folders. `data` has the files below, and the others whatever theirs do.
DATA, OFFICE, DRAFTS, RECORDINGS = PARTS = "data", "office", "drafts", "recordings"

# Beside the database: calendar feeds' tokens, the page's certificates and name, and what was erased.
SMALL_FILES = ("feeds.json", "authority.pem", "server.pem", "local-name", "erased.txt")

SCRATCH = ".backing-up"
UNPACKED = ".restoring"
ASIDE = "before-restore"


@contextlib.contextmanager
def sole_use(data: Path) -> Iterator[None]:
    """One backup or restore at a time, and none that would leave the daemon files which it cannot open."""
    if os.geteuid() == 0 and data.exists() and data.stat().st_uid != 0:
        raise DeskbellError(
            f"{data} belongs to another user than root. Run this as that user, with - for the file"
            " if they cannot reach it."
        )
    try:
        lock = FileLock(private_file(data, "backup.lock")).acquire(blocking=False)
    except Timeout:
        raise DeskbellError(f"A backup or a restore of {data} is under way. Try again after it.") from None
    with lock:
        yield
