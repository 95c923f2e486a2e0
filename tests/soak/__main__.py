"""Runs one of the tests that are too long for CI: a module of this folder that has a `main`."""

import importlib
import sys
from pathlib import Path

USUAL = "leaks"

names = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef main(" in path.read_text())


def soak(name):
    return importlib.import_module(f"tests.soak.{name}")


match sys.argv[1:]:
    case ["-h" | "--help"]:
        print(f"usage: scripts/soak [NAME] [ARGS]\n\nWithout a name it runs {USUAL}. Each takes --help.\n")
        for name in names:
            print(f"{name:<10} {soak(name).__doc__.splitlines()[0]}")
    case [name, *arguments] if name in names:
        soak(name).main(arguments)
    case [name, *_] if not name.startswith("-"):
        sys.exit(f"There is no soak called '{name}'. Choose from {', '.join(names)}.")
    case arguments:
        soak(USUAL).main(arguments)
