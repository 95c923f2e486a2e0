"""Installs and mends models. When all is well it reads only receipts, so what is heavy is imported late."""

import errno
import importlib
import os
import shutil
from collections.abc import Callable, Iterable

from appliance import paths
from appliance.engines import receipt
from appliance.engines.catalog import Model, catalog, default_for
from appliance.errors import DeskbellError
from appliance.setup.native import cpu_fingerprint

Report = Callable[[str], None]


def install_defaults(report: Report) -> None:
    """Installs the default models that suit the box, and mends any other that was installed before."""
    install([model for model in catalog().values() if model.comes_with_setup()], report)


def install(models: Iterable[Model], report: Report) -> None:
    """Leaves each model whole on disk and known to work on this kind of CPU."""
    wanted = list(models)
    # A voice and a recogniser are checked against each other.
    if any(model.role in ("stt", "tts") for model in wanted):
        wanted = list(dict.fromkeys([*wanted, default_for("tts"), default_for("stt")]))
    cpu = cpu_fingerprint()
    if all(model.is_installed() and _has_passed(model, cpu) for model in wanted):
        return

    from filelock import FileLock

    from appliance.engines.selfcheck import self_check

    home = paths.models_dir()
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / ".lock"):
            for model in wanted:
                if not model.is_installed():
                    _install_one(model, report)
            unproven = [model for model in wanted if not _has_passed(model, cpu)]
            self_check(unproven, report)
            for model in unproven:
                _record_pass(model, cpu)
    except OSError as error:
        remedy = "Free some space" if error.errno == errno.ENOSPC else "Make that folder writable"
        raise DeskbellError(
            f"Cannot install models in {home}: {error.strerror or error}. "
            f"{remedy} or set DESKBELL_MODELS to another, then run `deskbell setup` again."
        ) from error


def _install_one(model: Model, report: Report) -> None:
    from appliance.engines.download import download

    workshop = model.folder.with_name(f".{model.id}.partial")
    sources, built = workshop / "sources", workshop / "built"
    report(f"Downloading {model.id} from {model.source}")
    download(model, sources)

    shutil.rmtree(built, ignore_errors=True)
    if model.recipe == "copy":
        sources.rename(built)
    else:
        report(f"Converting {model.id}")
        built.mkdir()
        importlib.import_module(f"appliance.engines.convert.{model.recipe}").convert(sources, built)
    for path in built.iterdir():
        with path.open("rb") as file:  # Or a power cut could leave a receipt for data that was never written.
            os.fsync(file.fileno())
    receipt.issue(built, model.fingerprint)

    if model.folder.exists():
        shutil.rmtree(model.folder)
    built.rename(model.folder)
    shutil.rmtree(workshop)


def _has_passed(model: Model, cpu: str) -> bool:
    found = receipt.read(model.folder)
    return found is not None and cpu in found.passed_on_cpus


def _record_pass(model: Model, cpu: str) -> None:
    if found := receipt.read(model.folder):
        found.passed_on_cpus.append(cpu)
        found.save(model.folder)
