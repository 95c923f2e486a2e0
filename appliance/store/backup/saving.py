"""Writes a backup to a stream, to a file, or to a folder that keeps the latest few."""

import contextlib
import errno
import io
import os
import re
import secrets
import shutil
import stat
from collections.abc import Buffer, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from appliance.config import disk
from appliance.errors import BadInputError, DeskbellError
from appliance.store import recordings, room
from appliance.store.backup import archive, layout, snapshot
from appliance.store.backup.snapshot import Snapshot
from appliance.store.private_files import write_private

SUFFIX = ".tar.gz"
RECORDING_RESERVE_BYTES = 3 * 10**9  # so that copies of old recordings never crowd out new ones


class Saved(NamedTuple):
    path: Path
    notes: list[str]
    shortfall: str | None = None  # why the recordings are not in it


def to_stream(office: Path, data: Path, out: IO[bytes]) -> list[str]:
    """Returns notes of what is left out."""
    is_a_file = stat.S_ISREG(os.fstat(out.fileno()).st_mode)
    with layout.sole_use(data), snapshot.taken(office, data, None) as taken, _explained("standard output"):
        if is_a_file:
            with contextlib.suppress(PermissionError):  # The shell's user owns it.
                os.fchmod(out.fileno(), disk.PRIVATE)
        archive.write(out, taken.files(with_recordings=True))
        out.flush()
        if is_a_file:
            os.fsync(out.fileno())
    return taken.notes


def to_file(office: Path, data: Path, path: Path) -> Saved:
    with _explained(path):
        if path.exists() and not (path.is_file() and (not path.stat().st_size or archive.is_backup(path))):
            raise BadInputError(f"{path} exists, and is not a backup. Choose another name.")
        path = path.resolve()
        with layout.sole_use(data), snapshot.taken(office, data, path.parent) as taken:
            _write(taken, path, with_recordings=True)
    return Saved(path, taken.notes)


def to_folder(office: Path, data: Path, folder: Path, keep: int | None) -> Saved:
    """Files are ordered by a count in their names, which a wrong clock cannot upset.

    If the recordings do not fit or cannot be read, the rest is saved. A full folder would otherwise never
    be renewed.
    """
    with _explained(folder), layout.sole_use(data):
        folder.mkdir(0o700, exist_ok=True)  # but not its parents, which may be a disk that is not mounted
        box, shortfall = _id_of(data), None
        for unfinished in folder.glob(disk.staged_for(Path(f"deskbell-*-{box}-*{SUFFIX}")).name):
            unfinished.unlink()
        earlier = _own_backups(folder, box)
        count = earlier[-1][0] + 1 if earlier else 1
        path = folder / f"deskbell-{datetime.now(UTC):%Y-%m-%d}-{box}-{count}{SUFFIX}"
        with snapshot.taken(office, data, folder) as taken:
            try:
                _write(taken, path, with_recordings=True)
            except DeskbellError as error:
                if not any(recordings.stored(data)):
                    raise
                shortfall = str(error)
                _write(taken, path, with_recordings=False)
        for _, old in _own_backups(folder, box)[:-keep] if keep else ():
            old.unlink()
    return Saved(path, taken.notes, shortfall)


def _id_of(data: Path) -> str:
    """It is in no backup. So a new, empty box never prunes those of the box that it replaces."""
    with contextlib.suppress(FileNotFoundError):
        if re.fullmatch(b"[0-9a-f]{8}", known := (data / layout.ID_FILE).read_bytes()):
            return known.decode()
    new = secrets.token_hex(4)
    if not room.trouble(data):
        write_private(data, layout.ID_FILE, new.encode())
    return new


def _own_backups(folder: Path, box: str) -> list[tuple[int, Path]]:
    pattern = re.compile(rf"deskbell-\d+-\d\d-\d\d-{box}-(\d+){re.escape(SUFFIX)}")
    return sorted(
        (int(found[1]), path) for path in folder.iterdir() if (found := pattern.fullmatch(path.name))
    )


def _write(taken: Snapshot, path: Path, with_recordings: bool) -> None:
    """It gets its name once it is on the disk and has been read back."""
    reserve = 0
    if path.parent.stat().st_dev == taken.data.stat().st_dev:
        is_recording = with_recordings and any(recordings.stored(taken.data))
        reserve = RECORDING_RESERVE_BYTES if is_recording else snapshot.RESERVE_BYTES
    (unfinished := disk.staged_for(path)).unlink(missing_ok=True)
    try:
        with _explained(path.parent), io.BufferedWriter(_SparingFile(unfinished, reserve)) as file:
            archive.write(file, taken.files(with_recordings))
            file.flush()
            os.fsync(file.fileno())
        try:
            archive.check(unfinished)
        except BadInputError as error:
            raise DeskbellError(f"{path.parent} did not keep what was written to it. {error}") from None
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    try:
        disk.sync([path.parent])
    except OSError as error:
        if error.errno != errno.EINVAL:  # Some network file systems cannot sync a folder.
            raise
    if path.stat().st_mode & 0o077:
        taken.notes.append("This disk cannot keep a file private. Whoever can read it has the box's secrets.")


class _SparingFile(io.FileIO):
    """Private, and never the reason that a caller's message finds the disk full."""

    def __init__(self, path: Path, reserve: int) -> None:
        super().__init__(path, "x", opener=lambda name, flags: os.open(name, flags, disk.PRIVATE))
        self._folder, self._reserve = path.parent, reserve

    def write(self, content: Buffer, /) -> int:
        if self._reserve and shutil.disk_usage(self._folder).free < self._reserve:
            raise OSError(errno.ENOSPC, f"it would leave calls less than {self._reserve // 10**6:,} MB")
        return super().write(content)


@contextlib.contextmanager
def _explained(target: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EFBIG:
            raise DeskbellError(f"The backup is too large a file for {target}. FAT32 takes 4 GB.") from error
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DeskbellError(f"There is no room for the backup in {target}: {error.strerror}.") from error
        where = f" ({error.filename})" if error.filename and str(error.filename) != str(target) else ""
        raise DeskbellError(f"Cannot back up to {target}: {error.strerror or error}{where}.") from error
