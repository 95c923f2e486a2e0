"""Gives a release a Python that the service can see, and that no user can change or remove."""

import shutil
import sys
import sysconfig
from pathlib import Path

_NAME = f"python{sysconfig.get_python_version()}"


def provide(target: Path) -> Path:
    """The system's own Python stays where apt can update it. One from uv, pyenv or conda is copied."""
    prefix = Path(sys.base_prefix).resolve()
    if prefix in (Path("/usr"), Path("/usr/local")):
        return prefix / "bin" / _NAME
    # Only these parts, since a conda prefix may hold gigabytes of other things.
    unwanted = shutil.ignore_patterns("site-packages", "test", "*.a")
    shutil.copytree(prefix / "lib" / _NAME, target / "lib" / _NAME, ignore=unwanted)
    shutil.copytree(prefix / "include" / _NAME, target / "include" / _NAME)
    for library in prefix.glob("lib/*.so*"):
        if library.is_symlink() and library.resolve().parent == library.parent:
            (target / "lib" / library.name).symlink_to(library.resolve().name)
        elif library.is_file():
            shutil.copy(library, target / "lib")
    own_library(target).mkdir()
    for library in target.glob("lib/libpython*"):
        (own_library(target) / library.name).symlink_to(Path("../lib", library.name))
    (target / "bin").mkdir()
    return Path(shutil.copy(prefix / "bin" / _NAME, target / "bin"))


def own_library(target: Path) -> Path:
    """For LD_LIBRARY_PATH, because pyenv's Python looks for libpython where it was built.

    The rest of lib/ stays off that path, or the system's programs would load conda's libraries.
    """
    return target / "libpython"
