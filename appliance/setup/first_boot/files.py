"""Files as desktops really save them."""

import codecs
import re
from pathlib import Path

from appliance.errors import BadInputError

LARGEST_KB = 64

_LITTER = re.compile(
    r"\..*|~\$.*|__macosx|\$recycle\.bin|system volume information|thumbs\.db|desktop\.ini", re.IGNORECASE
)


def is_litter(name: str) -> bool:
    """What Windows, macOS and Word leave about."""
    return bool(_LITTER.fullmatch(name))


def plain_name(path: Path) -> str:
    """Notepad adds .txt and Explorer hides it, so a name may have that ending once, twice or not at all."""
    return re.sub(r"(\.(txt|rtf|docx?))+$", "", path.name.lower())


def decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    return content.decode("utf-8-sig")


def read_lines(path: Path) -> list[str]:
    if path.stat().st_size > LARGEST_KB * 1000:
        raise BadInputError(f"it is larger than the limit of {LARGEST_KB} KB")
    content = path.read_bytes()
    if content.startswith((b"{\\rtf", b"PK\3\4")):
        raise BadInputError("it is not plain text; use Notepad, or TextEdit's Format > Make Plain Text")
    try:
        text = decode(content)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise BadInputError("it is not UTF-8 text; save it as UTF-8")
    return re.split(r"\r\r?\n|\r|\n", text.rstrip("\r\n"))


def may_hold_a_secret(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        text = path.name.encode(errors="replace") + file.read(LARGEST_KB * 1000).replace(b"\0", b"")
    return bool(re.search(rb"(?i)pas+w|psk|secret|private.key", text))


def for_notepad(lines: list[str]) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode(errors="replace")
