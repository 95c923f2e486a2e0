"""`deskbell uninstall`"""

import argparse
import contextlib
import pwd
import shutil
from pathlib import Path

from appliance.setup.service import backups, layout, machine, units
from appliance.setup.service.machine import report


def run(args: argparse.Namespace) -> None:
    with machine.changing():
        units.stop(report)
        units.remove()
        for link in filter(Path.is_symlink, (layout.COMMAND, layout.CURRENT)):
            link.unlink()
        if args.purge:
            _purge()
        _delete(layout.CUDA_CACHE)
        _delete(layout.RELEASES)  # last, since this may be running from it
        with contextlib.suppress(OSError):  # whatever else is there is not ours
            layout.PROGRAM.rmdir()
    print("deskbell is uninstalled.")
    if layout.DATA.exists() and not args.purge:
        print(f"The office and the records are still in {layout.DATA}, where an install will find them.")


def _purge() -> None:
    """Backups in a folder that the owner chose are the owner's to delete."""
    for folder in (layout.DATA, layout.BACKUPS, backups.DROP_IN.parent):
        _delete(folder)
    with contextlib.suppress(KeyError):
        machine.run("userdel", pwd.getpwnam(layout.USER).pw_name)


def _delete(folder: Path) -> None:
    """It may be a link to another disk, or have one mounted on it."""
    if folder.is_dir():
        machine.run("find", f"{folder}/", "-mindepth", "1", "-delete")
        if folder.is_symlink():
            folder.unlink()
        elif not folder.is_mount():
            shutil.rmtree(folder)
