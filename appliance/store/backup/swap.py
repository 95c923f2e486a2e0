"""Sets aside what a box has and moves an unpacked backup in, by a plan that whoever finds it finishes.

Only the contents of a folder move, and only within it: the folder itself may be a mount point.
"""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from appliance.config import disk
from appliance.errors import DeskbellError
from appliance.store.backup import PLAN_FILE, layout
from appliance.store.private_files import write_private

PATIENCE_S = 60  # for another process that is carrying out the same plan


class Place(msgspec.Struct):
    """Paths within the data folder are relative to it."""

    part: str
    folder: str
    unpacked: str
    leaving: list[str]  # patterns of the names that are set aside


class _Plan(msgspec.Struct):
    aside: str
    places: list[Place]
    is_cleared: bool = False  # once all that leaves has left


def swap(data: Path, places: list[Place]) -> Path | None:
    """Returns the folder with what was there before, if anything was."""
    for path in (each for place in places for each in _leaving(data, place)):
        if path.is_dir(follow_symlinks=False):
            _check_that_it_can_move(path, data)
    taken = (each.name for place in places for each in (data / place.folder).glob(f"*{layout.ASIDE}-*"))
    numbers = (int(last) for name in taken if (last := name.rpartition("-")[2]).isdecimal())
    plan = _Plan(f"{layout.ASIDE}-{max(numbers, default=0) + 1}", places)
    _save(data, plan)
    _carry_out(data, plan)
    return data / plan.aside if (data / plan.aside).exists() else None


def finish(data: Path) -> None:
    """For a restore that was cut short."""
    with layout.sole_use(data, PATIENCE_S):
        if (path := data / PLAN_FILE).exists():
            _carry_out(data, msgspec.json.decode(path.read_bytes(), type=_Plan))


def _check_that_it_can_move(folder: Path, data: Path) -> None:
    if data.resolve().is_relative_to(folder.resolve()):
        raise DeskbellError(f"{folder} would be set aside, but holds the data folder. Use another --data.")
    if folder.is_mount() or not os.access(folder, os.W_OK):
        raise DeskbellError(f"{folder} cannot be set aside. It is a mount point, or another user's.")


def _save(data: Path, plan: _Plan) -> None:
    write_private(data, PLAN_FILE, msgspec.json.encode(plan))


def _carry_out(data: Path, plan: _Plan) -> None:
    """Each step can be taken again."""
    if not plan.is_cleared:
        for place in plan.places:
            _move(_leaving(data, place), _aside_within(data, place, plan))
            disk.sync(filter(Path.exists, [data / place.folder]))
        plan.is_cleared = True
        _save(data, plan)
    for place in plan.places:
        if (unpacked := data / place.unpacked).exists():
            _move(unpacked.iterdir(), data / place.folder)
            disk.sync([unpacked])
        if place.part != layout.DATA:
            _gather(_aside_within(data, place, plan), data / plan.aside / place.part)
    (data / PLAN_FILE).unlink()
    disk.sync([data])
    for place in plan.places:
        shutil.rmtree((data / place.unpacked).parent, ignore_errors=True)


def _leaving(data: Path, place: Place) -> Iterator[Path]:
    with contextlib.suppress(FileNotFoundError), os.scandir(data / place.folder) as entries:
        for path in map(Path, entries):
            is_ours = path.name.startswith((layout.UNPACKED, f".{layout.ASIDE}"))
            if not is_ours and any(map(path.match, place.leaving)):
                yield path


def _aside_within(data: Path, place: Place, plan: _Plan) -> Path:
    return data / place.folder / (plan.aside if place.part == layout.DATA else f".{plan.aside}")


def _move(moving: Iterator[Path], folder: Path) -> None:
    """`folder` is made only if something goes into it."""
    for path in moving:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        path.rename(folder / path.name)
    if folder.exists():
        disk.sync([folder, folder.parent])


def _gather(aside: Path, home: Path) -> None:
    """So that all that was set aside is one data folder again. What is on another disk is linked."""
    if aside.exists() and not home.is_symlink():
        home.parent.mkdir(0o700, exist_ok=True)
        try:
            aside.rename(home)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            home.symlink_to(aside.absolute())
