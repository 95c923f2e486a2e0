"""A release is one folder with all that a version needs, so an upgrade cannot harm the one in use."""

import contextlib
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from appliance import paths
from appliance.errors import DeskbellError
from appliance.setup import native
from appliance.setup.service import interpreter, layout, machine, packages
from appliance.setup.workshop import Report

_SPACE_NEEDED = 1_000_000_000
_COMMAND = "deskbell"
_LAUNCHER = """\
#!/bin/sh
export LD_LIBRARY_PATH={libraries}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}
exec {python} -I -m appliance.cli.installed "$@"
"""


@dataclass(frozen=True)
class Release:
    folder: Path

    @property
    def command(self) -> Path:
        return self.folder / _COMMAND

    @property
    def cache(self) -> Path:
        """Its XDG_CACHE_HOME."""
        return self.folder / "cache"

    @property
    def units(self) -> Path:
        return next(self.folder.glob("venv/lib/*/site-packages/appliance/bundled/systemd"))

    def set_up(self, *options: str | Path) -> None:
        """Builds and downloads what the caches lacked, with its progress in view."""
        if subprocess.call([self.command, "setup", *options], stdin=subprocess.DEVNULL):
            raise DeskbellError("Set-up failed, so the service is as it was. Mend that, and install again.")

    def make_current(self) -> None:
        machine.run("sync", "--file-system", self.folder)  # or a power cut could leave a link to empty files
        _point(layout.CURRENT, Path(layout.RELEASES.name, self.folder.name))
        _point(layout.COMMAND, layout.CURRENT / self.command.name)


def current() -> Release | None:
    return Release(layout.CURRENT.resolve()) if layout.CURRENT.exists() else None


def running() -> Release:
    """Meaningful only for the installed command."""
    return Release(Path(sys.prefix).parent.resolve())


def build(report: Report, is_outdated: Callable[[Path], bool]) -> Release:
    """`is_outdated` says which models' folders are not worth taking over."""
    _make_room()
    folder = tempfile.mkdtemp(prefix=f"{metadata.version('deskbell')}-", dir=layout.RELEASES)
    release = Release(Path(folder).resolve())
    try:
        report(f"Copying deskbell and its Python to {release.folder}")
        _copy_program(release)
        report("Taking over the models and builds that this machine has already")
        _fill_cache(release, is_outdated)
        # The copies came with their owner's modes. mkdtemp's kept everyone out until now.
        machine.run("chmod", "-R", "u+w,go-w,a+rX", release.folder)
        machine.run("sync", "--file-system", release.folder)
        _add_command(release)
    except BaseException:
        shutil.rmtree(release.folder)
        raise
    remove_all_but(release, current())
    return release


def remove_all_but(*kept: Release | None) -> None:
    for folder in layout.RELEASES.glob("*"):
        if Release(folder.resolve()) not in kept:
            (folder / _COMMAND).unlink(missing_ok=True)
            shutil.rmtree(folder)


def _make_room() -> None:
    if (layout.PROGRAM / "pyproject.toml").exists() or (layout.PROGRAM / "pyvenv.cfg").exists():
        raise DeskbellError(
            f"The service goes in {layout.PROGRAM}. Move what is there now to another folder."
        )
    layout.RELEASES.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(layout.RELEASES).free) < _SPACE_NEEDED:
        raise DeskbellError(
            f"{layout.PROGRAM} has {free / 1e9:.1f} GB free, and a release needs {_SPACE_NEEDED / 1e9:.0f} GB"
            " besides its models. Free some space."
        )


def _add_command(release: Release) -> None:
    """Last, so that a release which has one is whole."""
    libraries = interpreter.own_library(release.folder / "python")
    release.command.write_text(
        _LAUNCHER.format(libraries=libraries, python=release.folder / "venv/bin/python")
    )
    release.command.chmod(0o755)


def _copy_program(release: Release) -> None:
    python, venv = interpreter.provide(release.folder / "python"), release.folder / "venv"
    libraries = interpreter.own_library(release.folder / "python")
    with_libraries = ("env", f"LD_LIBRARY_PATH={libraries}")
    machine.run(*with_libraries, python, "-I", "-m", "venv", "--without-pip", venv)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(venv)}))
    packages.copy_into(site)
    # The service cannot write here. Some packages carry files that are not meant to compile.
    compile_all = (*with_libraries, python, "-I", "-m", "compileall", "-qq", "-j0", release.folder)
    subprocess.run(compile_all, stdin=subprocess.DEVNULL, capture_output=True)


def _fill_cache(release: Release, is_outdated: Callable[[Path], bool]) -> None:
    caches = [paths.cache_dir()]
    with contextlib.suppress(KeyError):
        caches.insert(0, Path(pwd.getpwnam(os.environ["SUDO_USER"]).pw_dir, ".cache", "deskbell"))
    # Beside the current release there may be one whose set-up failed half-way.
    caches[:0] = (
        Release(found.parent.resolve()).cache / "deskbell" for found in layout.RELEASES.glob(f"*/{_COMMAND}")
    )
    for name, (version, revision) in native.RELEASES.items():
        pattern = f"native/{name}-{version}-{revision}-{sysconfig.get_config_var('SOABI')}*"
        _adopt(
            (found for cache in caches for found in cache.glob(pattern)), release.cache / "deskbell/native"
        )
    homes = [*(cache / "models" for cache in caches), paths.models_dir()]
    models = (found for home in homes for found in home.glob("[!.]*/") if not is_outdated(found))
    _adopt(models, release.cache / "deskbell/models")


def _adopt(folders: Iterable[Path], target: Path) -> None:
    """The last release's files are linked, which takes no space. A user's must be copied, to be root's."""
    target.mkdir(parents=True, exist_ok=True)
    for folder in folders:
        if not (target / folder.name).exists():
            how = "--link" if folder.is_relative_to(layout.RELEASES.resolve()) else "--reflink=auto"
            machine.run("cp", "-RH", "--preserve=timestamps", how, folder, target)


def _point(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    (staged := link.with_name(f".{link.name}.new")).unlink(missing_ok=True)
    staged.symlink_to(target)
    staged.replace(link)
