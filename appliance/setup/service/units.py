"""Puts the files of systemd/ in their places, and starts and stops the service."""

import shutil
import subprocess
from pathlib import Path

from appliance.errors import DeskbellError
from appliance.setup.service import layout, machine
from appliance.setup.workshop import Report

_LIB = Path("/usr/local/lib")
_UNITS = _LIB / "systemd" / "system"
_SETTINGS = {f"{tool}.conf": _LIB / f"{tool}.d" / "deskbell.conf" for tool in ("sysusers", "tmpfiles")}
_OWNERS_UNITS = Path("/etc/systemd/system")
_OURS = "deskbell*"


def systemd_runs() -> bool:
    """Not so in a chroot, even one that shares the machine's /run."""
    return Path("/run/systemd/system").is_dir() and not _succeeds("systemd-detect-virt", "--chroot")


def add_user_and_folders(source: Path) -> None:
    for name, place in _SETTINGS.items():
        _put(source / name, place)
    machine.run("systemd-sysusers", _SETTINGS["sysusers.conf"])
    hand_over_data()


def hand_over_data() -> None:
    """Makes all that is in the data folder deskbell's own."""
    machine.run("systemd-tmpfiles", "--create", _SETTINGS["tmpfiles.conf"])


def install(source: Path) -> None:
    for unit in source.glob(_OURS):
        _put(unit, _UNITS / unit.name)
    machine.run("systemctl", "enable", "--no-reload", *_wanted())
    machine.run("sync", "--file-system", _UNITS, _OWNERS_UNITS)
    reread()


def remove() -> None:
    if names := [unit.name for unit in _UNITS.glob(_OURS)]:
        if systemd_runs():
            machine.run("systemctl", "stop", *names)
        machine.run("systemctl", "disable", "--no-reload", *names)
    for path in (*_UNITS.glob(_OURS), *_SETTINGS.values()):
        path.unlink(missing_ok=True)
    reread()


def reread() -> None:
    if systemd_runs():
        machine.run("systemctl", "daemon-reload")


def is_running() -> bool:
    return systemd_runs() and _property("ActiveState") not in ("inactive", "failed")


def stop(report: Report) -> None:
    if is_running():
        report("Stopping deskbell. Calls in progress have up to 10 minutes to finish")
        machine.run("systemctl", "stop", layout.SERVICE)


def start(report: Report) -> None:
    """Returns once calls can be answered."""
    report("Starting deskbell")
    if not _succeeds("systemctl", "start", layout.SERVICE, *_wanted()):
        machine.run("journalctl", "--sync")
        raise DeskbellError("\n  ".join(["deskbell did not start. It said:", *said()[-15:]]))


def said() -> list[str]:
    """The service's log since it was last started."""
    this_run = f"_SYSTEMD_INVOCATION_ID={_property('InvocationID')}"
    return machine.run("journalctl", "--quiet", "--output=cat", this_run).splitlines()


def _wanted() -> list[str]:
    """The units that start with the machine, but for any that the owner has masked."""
    installable = (unit.name for unit in _UNITS.glob(_OURS) if "[Install]" in unit.read_text())
    return [name for name in installable if (_OWNERS_UNITS / name).resolve() != Path("/dev/null")]


def _property(name: str) -> str:
    return machine.run("systemctl", "show", "--value", f"--property={name}", layout.SERVICE).strip()


def _succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def _put(source: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, staged := place.with_name(f".{place.name}.new"))
    staged.replace(place)
