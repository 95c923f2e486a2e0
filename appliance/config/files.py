"""Reads the office's files, within their limits."""

import contextlib
import functools
import os
import re
import unicodedata
from pathlib import Path

import yaml

from appliance.config.problems import OfficeError, Problem

MEGABYTE = 1_000_000
SETTINGS_FILE = "deskbell.yaml"
PARTS = ("agents", "knowledge", "skills", "scripts", "scenarios")
YAML_SUFFIXES = (".yaml", ".yml")

Stamp = frozenset[tuple[Path, int, int]]

_LARGEST_YAML, _DEEPEST_YAML = 5 * MEGABYTE, 100  # no file past these loads
_LIKE_A_FILE = re.compile(r"^[^@]*\.[a-zA-Z]\w{1,7}$|^[^\s:]+/[^\s:]*$|\.(?i:csv|ya?ml)$")


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit_mb * MEGABYTE + 1)
    except OSError as error:
        raise OfficeError(Problem(path, 1, f"cannot be read: {error.strerror}")) from error
    if len(content) > limit_mb * MEGABYTE:
        raise OfficeError(Problem(path, 1, f"larger than the limit of {limit_mb} MB"))
    return content


def read_text(path: Path, limit_mb: int) -> str:
    """With one kind of line end, and one spelling of each accented letter."""
    return as_text(path, read_bytes(path, limit_mb))


def as_text(path: Path, content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        cause = "not UTF-8 text; save the file as UTF-8 (in Excel, as 'CSV UTF-8')"
        raise OfficeError(Problem(path, line, cause)) from error
    text = unicodedata.normalize("NFC", re.sub(r"\r\r?\n|\r", "\n", text))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise OfficeError(Problem(path, line, "holds a control character; save it as plain UTF-8 text"))
    return text


def stamp(folder: Path) -> Stamp:
    """Changes whenever a file of the office does, even if only in its mode, or by a copy that keeps times."""
    found = set()
    for path in office_files(folder):
        with contextlib.suppress(OSError):  # an editor's files come and go
            facts = path.stat()
            found.add((path, facts.st_ctime_ns, facts.st_size))
    return frozenset(found)


def office_files(folder: Path) -> set[Path]:
    """All that an office can read, and some that may not exist.

    Other folders are not searched, since they may hold anything: a repository, models, the box's own data.
    """
    found = {path for path in folder.glob("[!.]*") if path.suffix.lower() in YAML_SUFFIXES}
    for part in PARTS:
        for parent, folders, names in os.walk(folder / part, followlinks=True):
            folders[:] = (name for name in folders if _is_worth_entering(Path(parent, name), folder))
            found.update(Path(parent, name) for name in names if not name.startswith("."))
    return found | {folder / name for name in named_files(folder)}


def _is_worth_entering(path: Path, folder: Path) -> bool:
    """A link is followed only within the office, and never from behind another, so there is no loop."""
    if not path.is_symlink():
        return not path.name.startswith((".", "__pycache__"))
    root, parent = folder.resolve(), path.parent.resolve()
    target = Path(os.path.realpath(path))
    is_the_first = parent == root / path.parent.relative_to(folder)
    return is_the_first and target.is_relative_to(root) and not parent.is_relative_to(target)


def named_files(folder: Path) -> set[str]:
    """Whatever looks like a file's name in the settings and the agents, such as a staff list or a sound."""
    names: set[str] = set()
    for path in (folder / SETTINGS_FILE, *folder.glob("agents/[!.]*")):
        with contextlib.suppress(OSError):
            if path.suffix.lower() in YAML_SUFFIXES and path.is_file():
                with path.open("rb") as file:
                    names |= _file_names_in(file.read(_LARGEST_YAML))
    return names


@functools.lru_cache(maxsize=64)
def _file_names_in(content: bytes) -> frozenset[str]:
    names, before, depth = set(), "", 0
    with contextlib.suppress(yaml.YAMLError):
        for event in yaml.parse(content.replace("\N{NO-BREAK SPACE}".encode(), b" "), yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST_YAML:
                break
            if isinstance(event, yaml.ScalarEvent):
                name = unicodedata.normalize("NFC", office_path(event.value))
                is_a_name = before.endswith("_file") or _LIKE_A_FILE.search(name)
                if is_a_name and 0 < len(name) < 250 and name.isprintable():
                    names.add(name)
                before = name
    return frozenset(names)


def front_matter(text: str) -> tuple[str, str]:
    """The YAML between two `---` lines at the top, on its own line numbers, and the rest."""
    found = re.match(r"(\s*)--- *(\n[\w-]+ *:.*?\n)(?:---|\.\.\.) *$", text, re.DOTALL | re.MULTILINE)
    return (found[1] + found[2], text[found.end() :]) if found else ("", text)


def office_path(name: str) -> str:
    """A file's name as an office gives it, which may have been typed on Windows."""
    return name.replace("\\", "/").removeprefix("./")


def inside(folder: Path, path: Path) -> Path:
    """Whatever is read may be told to any caller, so a link must not bring in a file from elsewhere."""
    target = path.resolve()
    if not target.is_relative_to(folder.resolve()):
        raise OfficeError(Problem(path, 1, "leads out of the office's folder; copy the file in instead"))
    if any(target == each.resolve() for each in folder.glob("secrets*", case_sensitive=False)):
        raise OfficeError(Problem(path, 1, "leads to secrets.yaml or a copy, which callers must never hear"))
    return path
