"""The file: a tar archive in gzip, whose checksum covers every byte. It is written and read in one pass."""

import contextlib
import gzip
import io
import os
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO

import msgspec

from appliance.errors import BadInputError
from appliance.store.backup import layout

FORMAT = 1
MANIFEST = "deskbell-backup.json"
END = "end"  # the last member, since gzip closes its stream properly even after a failure
CHUNK = 1 << 18

_LARGEST_MANIFEST = 65_536
_GZIP_MAGIC = b"\x1f\x8b"

Member = tuple[tarfile.TarInfo, IO[bytes] | None]


class _Versioned(msgspec.Struct):
    """All that is promised of a later format's manifest."""

    format: int


class Manifest(_Versioned):
    deskbell: str
    made_at: datetime


def write(out: IO[bytes], files: Iterable[tuple[str, Path]]) -> None:
    """`files` has each one's name in the archive. A failure leaves a stream that `reading` refuses."""
    manifest = Manifest(FORMAT, version("deskbell"), datetime.now(UTC).replace(microsecond=0))
    heading, content = tarfile.TarInfo(MANIFEST), msgspec.json.encode(manifest) + b"\n"
    heading.size, heading.mode, heading.mtime = len(content), 0o600, manifest.made_at.timestamp()
    # The quickest level, since the bulk is sound, which the others shrink little more.
    with tarfile.open(fileobj=out, mode="w|gz", compresslevel=1, bufsize=CHUNK) as tar:
        tar.addfile(heading, io.BytesIO(content))
        for name, path in files:
            _add(tar, name, path)
            _forget_members(tar)
        tar.addfile(tarfile.TarInfo(END))


def _add(tar: tarfile.TarFile, name: str, path: Path) -> None:
    member = tarfile.TarInfo(name)
    if path.is_symlink():
        member.type, member.linkname = tarfile.SYMTYPE, str(path.readlink())
        tar.addfile(member)
    elif path.is_dir():
        member.type, member.mode, member.mtime = tarfile.DIRTYPE, 0o700, int(path.stat().st_mtime)
        tar.addfile(member)
    else:
        try:
            file = path.open("rb")
        except FileNotFoundError:  # a recording that has been deleted meanwhile
            return
        with file:
            facts = os.fstat(file.fileno())
            member.size, member.mtime = facts.st_size, int(facts.st_mtime)
            member.mode = 0o600 | facts.st_mode & 0o100
            tar.addfile(member, file)


@contextlib.contextmanager
def reading(file: io.BufferedReader, name: str) -> Iterator[tuple[Manifest, Iterator[Member]]]:
    """Only once the last member has been taken is the file known to be whole."""
    if not file.peek(1) or not _GZIP_MAGIC.startswith(file.peek(2)[:2]):
        raise _foreign(name)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            try:
                tar = tarfile.open(fileobj=packed, mode="r|")  # noqa: SIM115
            except tarfile.ReadError:
                raise _foreign(name) from None
            with tar:
                yield _manifest(tar, name), _members(tar, packed)
    except EOFError:
        raise damaged(name, "it ends too soon") from None
    except (gzip.BadGzipFile, zlib.error, tarfile.TarError) as error:
        raise damaged(name, str(error)) from None


def check(path: Path) -> None:
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)  # so that the disk itself is read
        with reading(file, str(path)) as (_, members):
            for _ in members:
                pass


def is_backup(path: Path) -> bool:
    with contextlib.suppress(BadInputError), path.open("rb") as file, reading(file, str(path)):
        return True
    return False


def damaged(name: str, cause: str) -> BadInputError:
    return BadInputError(f"{name} is damaged: {cause}.")


def _foreign(name: str) -> BadInputError:
    return BadInputError(f"{name} is not a deskbell backup.")


def _manifest(tar: tarfile.TarFile, name: str) -> Manifest:
    first = tar.next()
    is_one = first and first.name == MANIFEST and first.isfile() and first.size <= _LARGEST_MANIFEST
    if not (first and is_one and (file := tar.extractfile(first))):
        raise _foreign(name)
    content = file.read()
    try:
        if (found := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise BadInputError(f"{name} was made by a newer deskbell (format {found}). Upgrade this one.")
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged(name, f"{MANIFEST}: {error}") from None


def _members(tar: tarfile.TarFile, packed: gzip.GzipFile) -> Iterator[Member]:
    while (member := tar.next()) and member.name != END:
        _forget_members(tar)
        if not layout.belongs(member):
            raise tarfile.ReadError(f"{member.name!a} has no place in a backup")
        yield member, tar.extractfile(member) if member.isfile() else None
    while packed.read(CHUNK):  # The checksum comes last.
        pass
    if not member:
        raise EOFError


def _forget_members(tar: tarfile.TarFile) -> None:
    """Or memory grows with every recording."""
    tar.members.clear()  # type: ignore[attr-defined]
