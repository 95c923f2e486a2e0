"""Copies what could change while a backup is written, so that a slow target holds up nobody."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from appliance import paths
from appliance.config import files
from appliance.config.drafts.ledger import Ledger
from appliance.errors import DeskbellError
from appliance.store import database, erasure, recordings, room
from appliance.store.backup import archive, layout

RESERVE_BYTES = 100_000_000  # of the data folder's disk, for the calls that come meanwhile


@dataclass(frozen=True)
class Snapshot:
    data: Path
    folder: Path
    target: Path | None
    notes: list[str] = field(default_factory=list)  # of what is left out

    def files(self, with_recordings: bool) -> Iterator[tuple[str, Path]]:
        for parent, folders, names in self.folder.walk():
            for path in (parent / name for name in sorted(folders + names)):
                yield path.relative_to(self.folder).as_posix(), path
        if with_recordings:  # They only grow, so they need no copy.
            for path in recordings.stored(self.data):
                yield f"{layout.RECORDINGS}/{path.name}", path.resolve()


@contextlib.contextmanager
def taken(office: Path, data: Path, target: Path | None) -> Iterator[Snapshot]:
    """`target` is the backup's folder, which also serves for the copy if the data folder takes none."""
    office, live = paths.own_office(office, data), data / database.FILE_NAME
    if not (live.exists() or office.exists()):
        raise DeskbellError(f"There is nothing to back up in {data}. Name the box's folder with --data.")
    snapshot = Snapshot(data, _scratch_folder(data, target), target and target.resolve())
    try:
        (copy := snapshot.folder / layout.DATA).mkdir()
        if live.exists():
            _copy_database(live, copy)
        else:
            snapshot.notes.append(f"It has no records, since {data} has none. --data names another folder.")
        for name in layout.SMALL_FILES:
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(data / name, copy / name)
        _copy_office(office, snapshot)
        yield snapshot
    finally:
        shutil.rmtree(snapshot.folder, ignore_errors=True)


def check_database(db: sqlite3.Connection) -> None:
    [(verdict,)] = db.execute("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))


def _scratch_folder(data: Path, target: Path | None) -> Path:
    shutil.rmtree(usual := data / layout.SCRATCH, ignore_errors=True)
    needed = sum(path.stat().st_size for path in data.glob(f"{database.FILE_NAME}*")) + RESERVE_BYTES
    if shutil.disk_usage(data).free > needed and not layout.is_read_only(data):
        usual.mkdir(0o700)
        return usual
    if shutil.disk_usage(other := target or tempfile.gettempdir()).free > needed:
        return Path(tempfile.mkdtemp(prefix=layout.SCRATCH, dir=other))
    raise DeskbellError(
        f"A backup needs {needed // 10**6:,} MB to work in. Free that in {data} or in {other}."
    )


def _copy_database(live: Path, folder: Path) -> None:
    """As it is, unmigrated. VACUUM INTO reads one moment of it, and leaves out what was deleted."""
    copy = folder / database.FILE_NAME
    try:
        with contextlib.closing(_opened(live)) as db:
            db.execute("VACUUM INTO ?", (str(copy.absolute()),))
        with contextlib.closing(sqlite3.connect(copy)) as db:
            check_database(db)
            knows_erasures = db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'unwiped'").fetchall()
            if knows_erasures and erasure.is_wipe_due(db):
                erasure.wipe(db)
    except sqlite3.Error as error:
        raise DeskbellError(f"Cannot copy {live}: {error}. The earlier backups are untouched.") from error


def _opened(live: Path) -> sqlite3.Connection:
    """SQLite cannot make its side files on a disk that is full or read-only."""
    db = sqlite3.connect(live, timeout=database.PATIENCE_S)
    try:
        db.execute("PRAGMA user_version").close()
    except sqlite3.Error:
        db.close()
        if not room.trouble(live.parent):
            raise
        return database.connect_to_read(live)
    return db


def _copy_office(office: Path, snapshot: Snapshot) -> None:
    """Under the lock that a publish holds, so that the files, the draft and the versions agree."""
    ledger = Ledger(office, snapshot.data)
    is_frozen = layout.is_read_only(snapshot.data) or (
        room.trouble(snapshot.data) and not ledger.home.exists()
    )
    with contextlib.nullcontext() if is_frozen else ledger.locked():
        if ledger.home.exists():
            passed_over = shutil.ignore_patterns("lock", "trials", ".*")
            shutil.copytree(
                ledger.home,
                snapshot.folder / layout.DRAFTS,
                ignore=passed_over,
                copy_function=shutil.copyfile,
            )
        if not office.exists():
            snapshot.notes.append("It has no office. If the daemon is given a --config, give that here too.")
            return
        root = office.resolve()
        _copy_folder(root, snapshot.folder / layout.OFFICE, root, snapshot)
    for name in sorted(files.named_files(root)):
        path = Path(os.path.normpath(root / name))
        if not path.is_relative_to(root) and os.path.isfile(path):  # noqa: PTH113, which raises for a long name
            snapshot.notes.append(f"{path} is left out, since it is not in the office's folder.")


def _copy_folder(folder: Path, copy: Path, root: Path, snapshot: Snapshot) -> None:
    copy.mkdir()
    found, data = list(folder.iterdir()), snapshot.data.resolve()
    for path in (each for each in found if not _is_the_boxs(each, data)):
        target = Path(os.path.realpath(path))
        if path.is_symlink() and target.is_relative_to(root):
            (copy / path.name).symlink_to(os.path.relpath(target, folder))
        elif not os.access(path, os.R_OK):
            snapshot.notes.append(f"{path} is left out, since it cannot be read.")
        elif path.is_file():
            shutil.copy2(path, copy / path.name)
        elif path.is_dir() and not path.is_symlink():
            _copy_folder(path, copy / path.name, root, snapshot)
        elif path.is_dir():
            snapshot.notes.append(f"{path} is left out, since it leads out of the office's folder.")
    # Or a restore would set the folder of backups aside.
    if (found or folder == snapshot.target) and not any(copy.iterdir()):
        copy.rmdir()


def _is_the_boxs(path: Path, data: Path) -> bool:
    """An office's folder may hold the data folder, earlier backups, and what a restore has set aside."""
    return (
        path == data
        or (path.parent == data and any(map(path.match, layout.THE_BOXS_OWN)))
        or path.name.startswith((layout.SCRATCH, layout.UNPACKED, f".{layout.ASIDE}"))
        or (path.is_file() and os.access(path, os.R_OK) and archive.is_backup(path))
    )
