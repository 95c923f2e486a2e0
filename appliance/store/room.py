"""Whether the data folder's disk takes writes."""

import errno
import os
import sqlite3
import tempfile
from pathlib import Path

LEAST_BYTES = 1_000_000  # a call with a message needs a fraction of this
READ_ONLY = os.strerror(errno.EROFS)

_OF_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)
_SQLITES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def trouble(data: Path, needed_bytes: int = LEAST_BYTES) -> str | None:
    """Why so much cannot be written there. A folder that is missing or forbidden is no fault of the disk."""
    try:
        with tempfile.TemporaryFile(dir=data) as probe:
            os.posix_fallocate(probe.fileno(), 0, needed_bytes)
    except OSError as error:
        return error.strerror if is_the_disks(error) else None
    return None


def is_the_disks(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in _OF_THE_DISK
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITES
