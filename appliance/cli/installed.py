"""/usr/local/bin/deskbell: runs a command on the box's folders, as the user who should run it."""

import argparse
import contextlib
import os
import pwd
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from appliance import paths
from appliance.cli.main import build_parser, main
from appliance.errors import DeskbellError
from appliance.setup.service import layout, machine, units

_AS_ROOT = ("install", "uninstall", "setup")  # they write to /opt/deskbell
_FOR_ANYONE = ("init", "models")
_FILE_ARGUMENTS = ("folder", "path", "file")
_RELEASE = Path(sys.prefix).parent


def launch(argv: list[str]) -> int:
    _use_the_release()
    if argv == ["--before-start"]:
        _before_start()
        return 0
    if os.geteuid() != 0 and not _is_the_service():
        return _as_a_user(argv)
    os.environ["XDG_DATA_HOME"] = str(layout.DATA.parent)
    if _is_the_service():
        return main(argv)
    args = build_parser().parse_args(argv)
    if args.command in _AS_ROOT:
        os.umask(0o022)
        return main(argv)
    return _as_the_service(args, argv)


def _use_the_release() -> None:
    os.environ["XDG_CACHE_HOME"] = str(_RELEASE / "cache")
    os.environ.pop("DESKBELL_MODELS", None)
    # A Python copied from conda would look for the authorities in the home that it came from.
    os.environ.setdefault("SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt")


def _is_the_service() -> bool:
    with contextlib.suppress(KeyError):  # set-up runs before the user exists
        return os.geteuid() == pwd.getpwnam(layout.USER).pw_uid
    return False


def _as_a_user(argv: list[str]) -> int:
    """Anyone may try an office of their own. The box's is root's to use."""
    args = build_parser().parse_args(argv)
    is_their_own = (args.config, args.data) != (paths.STARTER_OFFICE, paths.default_data_dir())
    is_the_boxes = any(folder.absolute().is_relative_to(layout.DATA) for folder in (args.config, args.data))
    if args.command in _AS_ROOT or is_the_boxes or not (is_their_own or args.command in _FOR_ANYONE):
        machine.require_root()
    return main(argv)


def _as_the_service(args: argparse.Namespace, argv: list[str]) -> int:
    """Never as root, whose files the daemon could not use. Files that root names are opened to it."""
    given = (getattr(args, name, "-") for name in _FILE_ARGUMENTS)
    named = [Path(value).resolve() for value in given if value != "-"]
    is_elsewhere = args.config != paths.STARTER_OFFICE and not args.config.resolve().is_relative_to(
        layout.DATA
    )
    # The first is the daemon's own, without which `doctor` cannot see the daemon's sockets.
    rights = "+net_bind_service"
    if named or is_elsewhere:
        rights += ",+dac_override" if named else ",+dac_read_search"
    # The last option makes os.access heed them, as open does.
    options = (f"--inh-caps={rights}", f"--ambient-caps={rights}", "--securebits=+no_setuid_fixup")
    command = [*machine.as_the_service(*options), str(_RELEASE / "deskbell"), *argv]
    os.environ.update(HOME=str(layout.DATA), USER=layout.USER, LOGNAME=layout.USER)
    _hand_over_data()
    if args.command == "restore":
        return _restore(command, is_there=all(map(Path.exists, named)))
    if not named:
        os.execvp(command[0], command)
    with _given_to_the_caller([path for path in named if not _is_the_boxes(path)]):
        return subprocess.call(command)


def _restore(command: list[str], is_there: bool) -> int:
    """The daemon must let go of the data first, and the office may name a voice that this box lacks."""
    was_running = is_there and units.is_running()
    for number in (signal.SIGHUP, signal.SIGTERM):  # so that the service comes back, as after Ctrl-C
        signal.signal(number, signal.default_int_handler)
    try:
        if was_running:
            units.stop(machine.report)
        if status := subprocess.call(command):
            return status
        os.umask(0o022)
        return main(["setup"])
    finally:
        if was_running:
            units.start(machine.report)


def _hand_over_data() -> None:
    with contextlib.suppress(DeskbellError):  # on a disk gone read-only, `status` and `backup` matter most
        units.hand_over_data()


def _is_the_boxes(path: Path) -> bool:
    """Whether it is in a folder of deskbell's own, as the data and the nightly backups are."""
    folder = next(filter(Path.is_dir, (path, *path.parents)))
    return folder.stat().st_uid == pwd.getpwnam(layout.USER).pw_uid


@contextlib.contextmanager
def _given_to_the_caller(places: list[Path]) -> Iterator[None]:
    """What appears at these places goes to whoever ran sudo."""
    before = {place: set(place.iterdir()) for place in places if place.is_dir()}
    new = [
        next(step for step in (*reversed(place.parents), place) if not step.exists())
        for place in places
        if not place.exists()
    ]
    try:
        yield
    finally:
        new += (path for place, known in before.items() for path in set(place.iterdir()) - known)
        caller = f"{os.environ.get('SUDO_UID', 0)}:{os.environ.get('SUDO_GID', 0)}"
        for path in filter(Path.exists, new):
            # It fails on FAT, which has no owners.
            subprocess.run(["chown", "-Rh", f"--from={layout.USER}", caller, path], capture_output=True)


def _before_start() -> None:
    """What the service cannot do from within its sandbox."""
    from appliance.engines import receipt

    os.umask(0o022)
    _hand_over_data()
    if shutil.which("nvidia-modprobe"):  # CUDA would run it to make its devices, but it is setuid
        subprocess.call(["nvidia-modprobe", "--unified-memory", "--create-nvidia-device-file=0"])
    # Linking or imaging a model changes its dates, and it is hashed at every load until they are noted.
    for model in paths.models_dir().glob("*/"):
        receipt.verified(model)


if __name__ == "__main__":
    sys.argv[0] = "deskbell"
    try:
        sys.exit(launch(sys.argv[1:]))
    except DeskbellError as error:
        machine.report(str(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
