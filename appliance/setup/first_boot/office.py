"""Finds an office in a folder or a zip file, however deep, and copies it out as Linux would have saved it."""

import codecs
import contextlib
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from appliance.errors import BadInputError
from appliance.setup.first_boot import files

MOST_FILES = 5000
LARGEST_MB = 250
DEEPEST = 16

_SETTINGS = "deskbell.yaml"
_FIXED_NAMES = (_SETTINGS, "secrets.yaml", "agents", "knowledge", "scenarios", "scripts", "skills", "sounds")
_ADDED_ENDING = re.compile(r"(\.(?:ya?ml|md|csv|py|sh))(?:\.txt)+$", re.IGNORECASE)
_TEXT = (".yaml", ".yml", ".md", ".txt", ".csv")
# zipfile raises RuntimeError for a password, and for a method of compression that it lacks.
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    RuntimeError,
    ValueError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
)


@dataclass(frozen=True)
class _File:
    name: PurePosixPath
    size: int
    read: Callable[[], bytes]


def find(entries: list[Path]) -> list[Path]:
    """Those that may hold an office. With deskbell.yaml loose among them, they are all its parts."""
    if any(_is_settings(entry.name) for entry in entries):
        return entries
    return [entry for entry in entries if any(map(_is_a_sign, (entry, *entry.rglob("*"))))]


def unpack(entries: list[Path], target: Path) -> None:
    try:
        with contextlib.ExitStack() as zips:
            for name, file in _of_one_office([file for each in entries for file in _list(each, zips)]):
                _write(target, name, file.read())
    except _ZIP_FAULTS as error:
        raise BadInputError(
            "the zip file is damaged, has a password or is of a rare kind; copy the folder itself instead"
        ) from error


def _list(entry: Path, zips: contextlib.ExitStack) -> Iterator[_File]:
    for path in sorted(filter(Path.is_file, (entry, *entry.rglob("*")))):
        name = PurePosixPath(path.relative_to(entry.parent))
        if any(map(files.is_litter, name.parts)):
            continue
        if not _is_a_zip(path) or any(part.lower() in _FIXED_NAMES for part in name.parts):
            yield _File(name, path.stat().st_size, path.read_bytes)
            continue
        archive = zips.enter_context(zipfile.ZipFile(path))
        for member in archive.infolist():
            within = _name_of(member)
            parts = PurePosixPath(within.lstrip("/")).parts  # ".." counts as litter
            if parts and not within.endswith("/") and not any(map(files.is_litter, parts)):
                yield _File(name.joinpath(*parts), member.file_size, partial(archive.read, member))


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Windows PowerShell writes backslashes."""
    name = member.filename.replace("\\", "/")
    with contextlib.suppress(UnicodeError):
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    return name


def _of_one_office(found: list[_File]) -> Iterator[tuple[PurePosixPath, _File]]:
    if len(found) > MOST_FILES or sum(file.size for file in found) > LARGEST_MB * 1_000_000:
        raise BadInputError(f"an office can have up to {MOST_FILES} files and {LARGEST_MB} MB")
    if any(len(file.name.parts) > DEEPEST for file in found):
        raise BadInputError(f"an office's folders can be up to {DEEPEST} deep")
    homes = sorted({file.name.parent for file in found if _is_settings(file.name.name)})
    if not homes:
        raise BadInputError(f"there is no {_SETTINGS} in it")
    if len(homes) > 1:
        raise BadInputError(f"there is an office in '{homes[0]}' and another in '{homes[1]}'; give one")
    for file in found:
        if file.name.is_relative_to(homes[0]):
            yield _as_meant(file.name.relative_to(homes[0])), file


def _as_meant(name: PurePosixPath) -> PurePosixPath:
    first, *rest = _ADDED_ENDING.sub(r"\1", unicodedata.normalize("NFC", str(name))).split("/")
    return PurePosixPath(first.lower() if first.lower() in _FIXED_NAMES else first, *rest)


def _write(office: Path, name: PurePosixPath, content: bytes) -> None:
    if (path := office / name).exists():
        raise BadInputError(f"two files stand for {name}; keep one")
    if name.suffix.lower() in _TEXT and content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with contextlib.suppress(UnicodeError):  # the office's own check names the file
            content = files.decode(content).encode()
    is_a_script = name.parts[0] == "scripts"  # FAT keeps no modes
    if is_a_script and (script := content.removeprefix(codecs.BOM_UTF8)).startswith(b"#!"):
        content = script.replace(b"\r\n", b"\n")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(0o700 if is_a_script else 0o600)


def _is_settings(name: str) -> bool:
    return _ADDED_ENDING.sub(r"\1", name).lower() == _SETTINGS


def _is_a_sign(path: Path) -> bool:
    return _is_a_zip(path) or bool(re.match(r"(?i)(deskbell|secrets)\.ya?ml", path.name))


def _is_a_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not files.is_litter(path.name) and path.is_file()
