"""A run of every command. One that has no recipe here is run with no arguments of its own."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from appliance.cli.main import build_parser
from bench.backup import DESKBELL
from bench.interfaces_office import AGENT, give_up, hold
from bench.interfaces_routes import PASSWORD, Owner

# These last as long as a call does, or until they are stopped, or change the machine.
LEFT_OUT = {"run", "demo", "bench", "talk", "call", "setup", "install", "uninstall"}
INPUT = {"chat": "Do you take my insurance?\n", "password": PASSWORD}

_COMPILED = Path(__file__).with_name("__pycache__") / "commands"


def commands() -> list[str]:
    [parsers] = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    return ["--help", "--version", *(name for name in parsers.choices if name not in LEFT_OUT)]


def prepare(name: str, owner: Owner) -> Callable[[], subprocess.CompletedProcess[str]]:
    return partial(_run, name, owner.data, *RECIPES.get(name, lambda _: [])(owner))


def _run(name: str, data: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    line = [DESKBELL, name, "--data", data, *map(str, arguments)]
    # As on a box, whatever this shell says: the output is buffered, and the modules are compiled only once.
    plain = {"PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(_COMPILED)}
    return subprocess.run(
        line, input=INPUT.get(name, ""), env=os.environ | plain, text=True, capture_output=True, check=False
    )


def _new_folder(owner: Owner) -> str:
    return tempfile.mkdtemp(dir=owner.data.parent)


def _a_backup(owner: Owner) -> Path:
    if not (file := owner.data.with_name("box.tar.gz")).exists():
        _run("backup", owner.data, file).check_returncode()
    return file


RECIPES: dict[str, Callable[[Owner], list[object]]] = {
    "init": lambda o: [_new_folder(o)],
    "chat": lambda o: ["--agent", AGENT],
    "approve": lambda o: [o.job(hold)],
    "deny": lambda o: [o.job(hold)],
    "retry": lambda o: [o.job(give_up)],
    "backup": lambda o: [o.data.with_name("box.tar.gz")],
    "restore": lambda o: [_a_backup(o), "--data", _new_folder(o)],
    "erase": lambda o: [o.call("caller"), "--yes"],
}
