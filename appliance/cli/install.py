"""`deskbell install`: makes this deskbell the machine's service. If that fails, the old one answers again."""

import argparse
import contextlib
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from appliance import paths
from appliance.cli.takeover import Takeover, format_kept
from appliance.engines import receipt
from appliance.engines.catalog import catalog
from appliance.errors import DeskbellError
from appliance.setup.service import backups, layout, machine, release, units
from appliance.setup.service.machine import report
from appliance.setup.service.release import Release

PAGE_PATIENCE_S = 60
_NEWS_OF_THE_PAGE = ("one-time code", "The web page ")


def run(args: argparse.Namespace) -> None:
    with machine.changing():
        takeover = Takeover(_given(args.config), _given(args.data), layout.DATA)
        takeover.check()
        _check_the_machine(args.start)
        units.add_user_and_folders(paths.BUNDLED / "systemd")
        if args.backups:
            backups.send_to(args.backups.resolve())
            report(f"Nightly backups go to {args.backups.resolve()}")
        old = release.current()
        new = old if old and old == release.running() else release.build(report, _is_outdated)
        try:
            new.set_up(*(("--config", takeover.office) if takeover.office else ()))
            if new == old and not (takeover.office or takeover.data) and units.is_running():
                print("This version of deskbell is installed already, and is running.")
                return
            _switch(old, new, takeover, args.start)
        finally:
            if kept := release.current():  # whose models have been linked to, or unlinked from
                machine.run(kept.command, "--before-start")
    if args.start:
        print(f"deskbell is running, and starts with the machine.\n{_where_the_page_is()}")
    else:
        print("deskbell is installed, and starts with the machine.")


def _given(folder: Path) -> Path | None:
    """None for a default, and for what is the box's already."""
    is_new = folder.resolve() not in (paths.STARTER_OFFICE, layout.DATA.resolve(), layout.OFFICE.resolve())
    return folder.resolve() if is_new else None


def _check_the_machine(start: bool) -> None:
    if not shutil.which("systemctl"):
        raise DeskbellError("This machine has no systemd. Use `deskbell run` under what it has instead.")
    if start and not units.systemd_runs():
        raise DeskbellError("systemd is not running here. In a chroot or an image, add --no-start.")
    if not start and units.is_running():
        raise DeskbellError("deskbell is running. Leave out --no-start, or stop it first.")


def _is_outdated(folder: Path) -> bool:
    model, found = catalog().get(folder.name), receipt.read(folder)
    return model is not None and (found is None or found.fingerprint != model.fingerprint)


def _switch(old: Release | None, new: Release, takeover: Takeover, start: bool) -> None:
    with _or_back_to(old):
        units.stop(report)
        with format_kept(layout.DATA), takeover.applied(report):
            units.hand_over_data()
            new.make_current()
            units.install(new.units)
            if start:
                _start_or_stop()


def _start_or_stop() -> None:
    try:
        units.start(report)
    except BaseException:
        units.stop(lambda _: None)  # or systemd would go on trying while the data is put back
        raise


@contextlib.contextmanager
def _or_back_to(old: Release | None) -> Iterator[None]:
    """A first install that fails keeps its release, whose builds and models the next try will want."""
    was_running = units.is_running()
    try:
        yield
    except BaseException:
        if old:
            old.make_current()
            units.add_user_and_folders(old.units)
            units.install(old.units)
            if was_running:
                units.start(report)
            report("The install failed, so the version from before is back.")
            release.remove_all_but(old)
        raise
    release.remove_all_but(release.current())


def _where_the_page_is() -> str:
    deadline = time.monotonic() + PAGE_PATIENCE_S
    while time.monotonic() < deadline:
        if news := [line for line in units.said() if any(words in line for words in _NEWS_OF_THE_PAGE)]:
            return news[-1]
        time.sleep(0.5)
    return "The web page has not said where it is. See: journalctl -u deskbell"
