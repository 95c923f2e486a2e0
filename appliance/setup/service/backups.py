"""Points the nightly backup at another folder."""

import contextlib
import shutil
from pathlib import Path

from appliance.errors import BadInputError, DeskbellError
from appliance.setup.service import layout, machine, units

DROP_IN = Path("/etc/systemd/system/deskbell-backup.service.d/folder.conf")

# The service has a /tmp of its own, and the others do not outlive the disk's data or an uninstall.
_UNFIT = (layout.DATA, layout.PROGRAM, Path("/tmp"), Path("/var/tmp"), Path("/run"), Path("/dev"))


def drop_in_for(folder: Path) -> str:
    if not str(folder).isprintable() or set(str(folder)) & set("\"'\\"):
        raise BadInputError("--backups: name a folder with no quotes, backslashes or control characters.")
    if unfit := next(filter(folder.is_relative_to, _UNFIT), None):
        raise BadInputError(f"--backups: backups would not be safe in {unfit}. Name a folder outside it.")
    name = str(folder).replace("%", "%%")
    return (
        f'[Unit]\nRequiresMountsFor="{name}"\n\n'
        f'[Service]\nEnvironment="BACKUPS={name}"\nReadWritePaths="{name}"\n'
    )


def send_to(folder: Path) -> None:
    drop_in = drop_in_for(folder)
    _claim(folder)
    DROP_IN.parent.mkdir(parents=True, exist_ok=True)
    DROP_IN.write_text(drop_in)
    units.reread()


def _claim(folder: Path) -> None:
    """A folder that holds someone's files stays theirs."""
    if not folder.parent.is_dir() or folder.is_file():
        raise BadInputError(f"--backups: {folder} cannot be a folder. Is its disk mounted?")
    folder.mkdir(mode=0o700, exist_ok=True)
    if not any(folder.iterdir()):
        with contextlib.suppress(PermissionError):  # FAT and most shares have one owner for everything
            shutil.chown(folder, layout.USER, layout.USER)
    try:
        machine.run(*machine.as_the_service(), "test", "-w", folder)
    except DeskbellError:
        raise BadInputError(
            f"--backups: the user {layout.USER} cannot write to {folder}. Name a new folder in one that"
            f" it can enter. Mount a FAT disk or a Windows share with uid={layout.USER}."
        ) from None
