"""Unpacks a backup beside what the box has, checks all of it, and only then swaps the two."""

import contextlib
import glob
import io
import os
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from filelock import Timeout

from appliance import paths
from appliance.config import disk, files
from appliance.config.drafts.ledger import Ledger
from appliance.errors import BadInputError, DeskbellError
from appliance.store import database
from appliance.store.backup import PLAN_FILE, archive, catching_up, layout, swap
from appliance.store.backup.archive import Manifest, Member
from appliance.store.backup.layout import DATA, DRAFTS, OFFICE, RECORDINGS
from appliance.store.backup.snapshot import RESERVE_BYTES
from appliance.store.backup.swap import Place


class Restored(NamedTuple):
    manifest: Manifest
    office: Path | None
    aside: Path | None
    notes: list[str]


def restore(file: io.BufferedReader, name: str, office: Path, data: Path) -> Restored:
    office = paths.own_office(office, data)
    if any(each.is_file() for each in (office, *office.parents)):
        raise BadInputError(f"{office} cannot hold an office. Name a folder with --config, and not a file.")
    with layout.sole_use(data), _no_daemon(data), archive.reading(file, name) as (manifest, members):
        folders = {
            DATA: data,
            OFFICE: office,
            DRAFTS: Ledger(office, data).home,
            RECORDINGS: data / RECORDINGS,
        }
        unpacked = {part: _beside(folder, data) / layout.UNPACKED / part for part, folder in folders.items()}
        _clear(unpacked)
        try:
            _unpack(members, unpacked, name)
            notes = catching_up.catch_up(unpacked[DATA], unpacked[RECORDINGS], data, name)
            if not unpacked[
                OFFICE
            ].exists():  # The box that made it used the starter. This one keeps its own.
                del folders[OFFICE]
                if office.exists():
                    del folders[DRAFTS]
            places = [_place(part, folder, unpacked[part], data) for part, folder in folders.items()]
            aside = swap.swap(data, places)
        finally:
            if not (data / PLAN_FILE).exists():
                _clear(unpacked)
    return Restored(manifest, folders.get(OFFICE), aside, notes)


@contextlib.contextmanager
def _no_daemon(data: Path) -> Iterator[None]:
    try:
        lock = database.daemon_lock(data).acquire(timeout=1)
    except Timeout:
        raise DeskbellError(
            f"deskbell is running on {data}. Stop it first, with `sudo systemctl stop deskbell`"
            " or with Ctrl-C where `deskbell run` was started."
        ) from None
    with lock:
        yield


def _beside(folder: Path, data: Path) -> Path:
    """A folder on the same mount. An empty office in the data folder would pass for the office in use."""
    return folder if folder.exists() or not folder.resolve().is_relative_to(data.resolve()) else data


def _clear(unpacked: dict[str, Path]) -> None:
    for folder in unpacked.values():
        shutil.rmtree(folder.parent, ignore_errors=True)


def _unpack(members: Iterator[Member], unpacked: dict[str, Path], name: str) -> None:
    """Links are made last, so nothing is written through one."""
    links: dict[Path, str] = {}
    try:
        for member, content in members:
            part, *within = member.name.split("/")
            unpacked[part].parent.mkdir(0o700, parents=True, exist_ok=True)
            path = unpacked[part].joinpath(*within)
            (path if member.isdir() else path.parent).mkdir(0o700, parents=True, exist_ok=True)
            if member.issym():
                links[path] = member.linkname
            elif content:
                _write(path, member, content)
        for path, target in links.items():
            path.symlink_to(target)
    except FileExistsError, NotADirectoryError:
        raise archive.damaged(name, "it has two things of one name") from None
    if not unpacked[DATA].exists():
        raise archive.damaged(name, f"it has no {DATA} folder")
    disk.sync(parent for folder in unpacked.values() for parent, _, _ in folder.parent.walk())


def _write(path: Path, member: tarfile.TarInfo, content: IO[bytes]) -> None:
    """It belongs to whoever restores, and is for them alone."""
    if shutil.disk_usage(path.parent).free < member.size + RESERVE_BYTES:
        raise DeskbellError(
            "There is no room to unpack the backup beside what is there. Nothing has changed."
        )
    mode = disk.PRIVATE | member.mode & 0o100
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        shutil.copyfileobj(content, file, archive.CHUNK)
        file.flush()
        os.fsync(file.fileno())


def _place(part: str, folder: Path, unpacked: Path, data: Path) -> Place:
    def stored(path: Path) -> str:
        return str(path.relative_to(data) if path.is_relative_to(data) else path.absolute())

    leaving = ["*"]
    if part == DATA:
        leaving = [f"{database.FILE_NAME}-*", database.FILE_NAME, *layout.SMALL_FILES, *layout.DERIVED]
    elif part == RECORDINGS:
        leaving = ["*.wav"]
    elif (
        part == OFFICE and folder != data / OFFICE
    ):  # It may hold much else, which is not deskbell's to move.
        leaving = [*files.PARTS, *(f"[!.]*{suffix}" for suffix in files.YAML_SUFFIXES)]
        leaving += (glob.escape(path.name) for path in unpacked.iterdir())
    return Place(part, stored(folder), stored(unpacked), leaving)
