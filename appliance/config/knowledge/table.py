"""Spreadsheets."""

from collections.abc import Iterator
from pathlib import Path

from appliance.config.files import as_text
from appliance.config.knowledge.blocks import Block, Heading, Table
from appliance.config.problems import OfficeError
from appliance.config.spreadsheet import overflow, rows_in


def read_blocks(path: Path, content: bytes) -> Iterator[Block]:
    rows = rows_in(as_text(path, content), path)
    # A title above the table fills fewer than half of its columns, or only one.
    width = sorted(row.filled for row in rows)[len(rows) * 3 // 4] if rows else 0
    start = next((index for index, row in enumerate(rows) if row.filled > max(1, (width - 1) // 2)), 0)
    if slipped := [problem for row in rows[start:] for problem in overflow(path, rows[start], row)]:
        raise OfficeError(*slipped)
    if start:
        yield Heading(" ".join(rows[0].cells))
    yield Table([row.cells for row in rows[start:]], has_header=True)
