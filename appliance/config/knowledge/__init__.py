"""Cuts knowledge files into passages: the sentences that the agent may read out."""

import importlib
from functools import partial
from pathlib import Path

from appliance.config.files import as_text, read_bytes
from appliance.config.knowledge.passages import Passage, passages_of
from appliance.config.memo import Memo
from appliance.config.problems import OfficeError, Problem
from appliance.language.pack import Language

__all__ = ["MOST_PASSAGES", "READERS", "Passage", "read_passages"]

LARGEST_MB = 10
LONGEST_PASSAGE = 2000  # characters
MOST_PASSAGES = 250_000  # for one agent

# The module that reads each kind of file. It is imported, with its library, only when it is needed.
READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "markdown",
    ".html": "html",
    ".htm": "html",
    ".pdf": "pdf",
    ".docx": "word",
    ".csv": "table",
    ".tsv": "table",
}

_read = Memo[list[Passage]](room=100_000, size_of=len)


def read_passages(path: Path, language: Language, source: str = "") -> list[Passage]:
    if not (reader := READERS.get(path.suffix.lower())):
        raise OfficeError(Problem(path, 1, f"knowledge must be one of: {', '.join(READERS)}"))
    content = read_bytes(path, LARGEST_MB)
    cut = partial(_cut, path, content, reader, language, source)
    return list(_read.of(content, cut, reader, language.code, source))


def _cut(path: Path, content: bytes, reader: str, language: Language, source: str) -> list[Passage]:
    blocks = importlib.import_module(f"{__name__}.{reader}").read_blocks(path, content)
    passages = []
    for passage in passages_of(blocks, language):
        passages.append(Passage(passage.text, passage.heading, source))
        if len(passage.text) > LONGEST_PASSAGE:
            start = passage.text[:30]
            line = 1 if reader in ("pdf", "word") else _line_of(start, as_text(path, content))
            cause = f"'{start}...' is past the limit of {LONGEST_PASSAGE:,} characters for a sentence"
            raise OfficeError(Problem(path, line, cause))
        if len(passages) > MOST_PASSAGES:
            raise OfficeError(Problem(path, 1, f"more than the limit of {MOST_PASSAGES:,} passages"))
    if not passages:
        raise OfficeError(Problem(path, 1, "holds no text to read out"))
    return passages


def _line_of(words: str, text: str) -> int:
    return text.count("\n", 0, max(0, text.find(words))) + 1
