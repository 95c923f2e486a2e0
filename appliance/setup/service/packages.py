"""Copies the running deskbell, and the packages that it needs, into another environment.

So the service gets exactly the versions that the user has tried, from a clone or from pip, with no network.
"""

import shutil
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import appliance
from appliance import paths
from appliance.errors import DeskbellError

_PACKAGE = Path(appliance.__file__).parent
_NOT_SOURCE = shutil.ignore_patterns("__pycache__", "secrets.yaml")


def copy_into(site: Path) -> None:
    for distribution in needed_by("deskbell"):
        for file in _files_of(distribution):
            (site / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file.locate(), site / file)  # with its date, which its compiled form records
    copy_deskbell_into(site)


def copy_deskbell_into(site: Path) -> None:
    """As its wheel would have it."""
    shutil.copytree(_PACKAGE, site / _PACKAGE.name, ignore=_NOT_SOURCE)
    if not paths.BUNDLED.is_relative_to(_PACKAGE):
        project = tomllib.loads((paths.BUNDLED / "pyproject.toml").read_text())
        for source, place in project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"].items():
            shutil.copytree(paths.BUNDLED / source, site / place, ignore=_NOT_SOURCE)


def needed_by(name: str) -> list[metadata.Distribution]:
    """It, and all that it needs here in turn."""
    found: dict[str, metadata.Distribution] = {}
    seen: set[tuple[str, str]] = set()
    wanted = [Requirement(name)]
    while wanted:
        requirement = wanted.pop()
        try:
            distribution = metadata.distribution(requirement.name)
        except metadata.PackageNotFoundError:
            raise DeskbellError(
                f"The Python package {requirement.name} is missing. Install deskbell with pip again."
            ) from None
        found[distribution.name] = distribution
        for extra in ("", *requirement.extras):
            if (distribution.name, extra) not in seen:
                seen.add((distribution.name, extra))
                needs = map(Requirement, distribution.requires or ())
                wanted += (
                    need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})
                )
    return list(found.values())


def _files_of(distribution: metadata.Distribution) -> Iterable[metadata.PackagePath]:
    if distribution.files is None:
        raise DeskbellError(
            f"The Python package {distribution.name} has no list of its files. "
            "Install deskbell with pip in a virtual environment of its own."
        )
    if distribution.name == "deskbell":  # whose list, in a clone, only points at the clone
        return (file for file in distribution.files if file.name in ("METADATA", "WHEEL"))
    return (file for file in distribution.files if ".." not in file.parts)  # those are commands
