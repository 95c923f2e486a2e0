"""deskbell setup: installs whatever is missing. Each finished step is kept, so a second run resumes."""

import argparse
import contextlib
import os
import sys
import time
from pathlib import Path

from appliance import paths
from appliance.cli.setup_gpu import set_up_gpu
from appliance.engines.catalog import Model
from appliance.engines.install import install, install_defaults
from appliance.errors import DeskbellError
from appliance.setup import builds, hardware, system

RETRY_AFTER_S = 600


def run(args: argparse.Namespace) -> None:
    recipes = builds.PORTABLE_RECIPES if args.portable else builds.RECIPES
    unbuilt = [recipe for recipe in recipes if not builds.is_built(recipe)]
    if system.has_apt():
        system.install_missing(report)
    elif unbuilt:
        report(f"There is no apt here. The builds need the equivalents of: {' '.join(system.needed())}")
    for recipe in unbuilt:
        builds.build(recipe, report)
    install_defaults(report)  # after the builds, because llama.cpp checks the language model
    if not args.portable and hardware.detect().profile().name == "gpu":
        set_up_gpu(report)  # after the models, because they check its builds
    if args.config != paths.STARTER_OFFICE:
        wanted = _models_of(args.config)
        install([model for model in wanted if model.role != "tts"], report)
        for voice in (model for model in wanted if model.role == "tts"):
            _install_voice(voice)


def _models_of(folder: Path) -> list[Model]:
    # Slow to import, and most runs have no need of them.
    from appliance.cli.office import office_at
    from appliance.daemon.lineup import models_named

    return models_named(office_at(folder))


def _install_voice(voice: Model) -> None:
    """A chat needs no voice, so set-up goes on without one. `run` refuses to start, and names it."""
    failure = voice.folder.with_name(f".{voice.id}.failed")
    lately = failure.exists() and time.time() - failure.stat().st_mtime < RETRY_AFTER_S
    # scripts/run sets up before every command, and each would wait for the same failure.
    if lately and not voice.is_installed() and not os.isatty(0):
        report(f"The voice {voice.id} failed to install a moment ago. To try again now, delete {failure}")
        return
    try:
        install([voice], report)
    except DeskbellError as error:
        report(
            f"{error}\nGoing on without the voice {voice.id}: calls need it, and `deskbell chat` does not."
        )
        with contextlib.suppress(OSError):
            failure.touch()


def report(progress: str) -> None:
    print(progress, file=sys.stderr)
