"""Word documents."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import docx
from docx.oxml.ns import qn
from lxml import etree

from appliance.config.files import MEGABYTE
from appliance.config.knowledge.blocks import Block, Heading, Paragraph, Table
from appliance.config.problems import OfficeError, Problem

Element = etree._Element

LARGEST_UNZIPPED_MB = 50
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in, and an old .doc
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, KeyError, RuntimeError, ValueError)
_P, _TABLE, _ROW, _CELL, _TEXT, _VALUE = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:val"))
_CHARACTERS = {qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}
_STYLE, _LEVEL = qn("w:pStyle"), qn("w:ilvl")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read_blocks(path: Path, content: bytes) -> Iterator[Block]:
    if content.startswith(_OLE_SIGNATURE):
        raise OfficeError(
            Problem(path, 1, "is encrypted, or an old .doc; save it as .docx without a password")
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNZIPPED_MB * MEGABYTE:
                raise OfficeError(
                    Problem(path, 1, f"unzipped, larger than the limit of {LARGEST_UNZIPPED_MB} MB")
                )
        document = docx.Document(io.BytesIO(content))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        body = document.element.body
    except _DAMAGE as error:
        raise OfficeError(Problem(path, 1, "is damaged, or is not a Word document")) from error
    # A text box is saved twice, and text that was moved is still in its old place.
    etree.strip_elements(body, _FALLBACK, qn("w:moveFrom"))
    return _within(body, styles)


def _within(parent: Element, styles: dict[str, str]) -> Iterator[Block]:
    """Walks the XML, because python-docx's own paragraphs leave out tracked insertions and form fields."""
    for child in parent:
        if child.tag == _P:
            yield from _paragraph(child, styles)
        elif child.tag == _TABLE:
            yield Table(list(_rows(child)))
        else:
            yield from _within(child, styles)


def _paragraph(element: Element, styles: dict[str, str]) -> Iterator[Block]:
    settings = {setting.tag: setting.get(_VALUE, "") for setting in element.iter(_STYLE, _LEVEL)}
    style = styles.get(settings.get(_STYLE, ""), "")
    if style.startswith(("heading", "title", "subtitle")):
        yield Heading(_text(element))
    elif not style.startswith("toc"):
        # The level counts from 0, and the style's name, as in "List Bullet 2", from 1.
        level = re.fullmatch(r"\d", settings.get(_LEVEL, ""))
        listed = re.fullmatch(r"list\D*(\d?)", style)
        yield Paragraph(_text(element), int(level[0]) + 1 if level else int(listed[1] or 1) if listed else 0)


def _rows(table: Element) -> Iterator[list[str]]:
    above: list[str] = []
    for row in table.iterchildren(_ROW):
        texts: list[str] = []
        for cell in row.iter(_CELL):
            text = " ".join(map(_text, cell.iter(_P))).strip()
            if not text and next(cell.iter(qn("w:vMerge")), None) is not None:
                text = "".join(above[len(texts) : len(texts) + 1])
            span = next((each.get(_VALUE, "") for each in cell.iter(qn("w:gridSpan"))), "")
            texts += [text] * (int(span) if re.fullmatch(r"[1-9][0-9]?", span) else 1)
        yield (above := texts)


def _text(paragraph: Element) -> str:
    return "".join(
        _CHARACTERS.get(str(node.tag)) or node.text or "" for node in paragraph.iter(_TEXT, *_CHARACTERS)
    )
