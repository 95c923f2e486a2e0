"""The part of `deskbell setup` for an NVIDIA GPU. The box answers without it, so no failure here is fatal."""

import contextlib
import functools
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from appliance.engines.catalog import Model, catalog
from appliance.engines.install import install
from appliance.errors import DeskbellError
from appliance.setup import builds, nvidia
from appliance.setup.workshop import Report

LARGER_MODEL = "qwen3-4b-instruct-2507"
LARGER_MODEL_GIB = 2.33
RETRY_AFTER_S = 24 * 3600  # scripts/run sets up before every command, and a step can take an hour to fail.


def set_up_gpu(report: Report) -> None:
    if nvidia.memory_gb() is None:
        report(
            "NVIDIA's driver is installed but finds no GPU, so the models will run on the CPU. "
            "`nvidia-smi` says why. After a kernel update, restart the box."
        )
        return
    speech, language = builds.CUDA_RECIPES
    for recipe, engine in ((speech, "Speech"), (language, "The language model")):
        if not builds.is_built(recipe):
            step = functools.partial(builds.build, recipe, report)
            _attempt(step, recipe.folder, f"{engine} will run on the CPU", report)
    model = catalog()[LARGER_MODEL]
    if builds.is_built(language) and not model.is_installed() and _has_room():
        loss = f"The default language model stays in use, and not {model.id}"
        _attempt(lambda: _install_or_remove(model, report), model.folder, loss, report)


def _has_room() -> bool:
    from appliance.daemon.lineup import BESIDES_WEIGHTS, SHARED_WITH_THE_BOX  # Slow to import.

    needed = LARGER_MODEL_GIB + BESIDES_WEIGHTS + SHARED_WITH_THE_BOX * nvidia.is_jetson()
    return needed <= (nvidia.memory_gb() or 0)


def _install_or_remove(model: Model, report: Report) -> None:
    """A box uses this model whenever it is there, so one that has not passed its check must not stay."""
    try:
        install([model], report)
    except BaseException:
        shutil.rmtree(model.folder, ignore_errors=True)
        raise


def _attempt(step: Callable[[], None], result: Path, loss: str, report: Report) -> None:
    failure = result.with_name(f".{result.name}.failed")
    if failure.exists() and 0 <= time.time() - failure.stat().st_mtime < RETRY_AFTER_S and not os.isatty(0):
        report(f"{loss}: that step failed lately. To try it again, delete {failure}, which holds the cause.")
        return
    try:
        step()
    except DeskbellError as error:
        report(f"{error}\n{loss}.")
        with contextlib.suppress(OSError):
            failure.write_text(f"{error}\n")
    else:
        failure.unlink(missing_ok=True)
