"""Web pages."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from appliance.config.files import as_text
from appliance.config.knowledge.blocks import Block, Heading, Paragraph, Table
from appliance.config.problems import OfficeError, Problem

Element = etree._Element

_UNSPOKEN = ("head", "script", "style", "nav", "noscript", "template", "svg", "select", "iframe", "del", "s")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary", "caption")
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "dd", "details", "div", "dl", "dt", "figcaption"),
    *("figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td"),
    *("th", "tr", "ul"),
}
_LINE_BREAK = "\N{LINE SEPARATOR}"  # stands for <br>, since a new line in HTML is only a space


def read_blocks(path: Path, content: bytes) -> Iterator[Block]:
    return blocks_of(path, as_text(path, content))


def blocks_of(path: Path, html: str) -> Iterator[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(html.encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise OfficeError(Problem(path, error.line, "nested too deeply to be read to its end"))
    if page is None:
        return
    etree.strip_elements(page, *_UNSPOKEN, with_tail=False)
    for hidden in page.iterfind(".//*[@hidden]"):
        hidden.clear(keep_tail=True)
    for line_break in page.iter("br"):
        line_break.text = _LINE_BREAK
    yield from _within(page, 0)


def _within(parent: Element, depth: int) -> Iterator[Block]:
    run = [parent.text or ""]
    for child in parent:
        if child.tag in _BLOCKS or (len(child) and next(child.iter(*_BLOCKS), None) is not None):
            yield from _paragraph("".join(run), depth)
            yield from _block(child, depth)
            run = []
        else:
            run.append(_text(child))
        run.append(child.tail or "")
    yield from _paragraph("".join(run), depth)


def _block(element: Element, depth: int) -> Iterator[Block]:
    if element.tag in _HEADINGS or (element.tag == "p" and not depth and _is_bold_title(element)):
        yield Heading(_text(element))
    elif element.tag == "pre":
        yield from map(Paragraph, re.split(r"\n\s*\n", _text(element)))
    elif element.tag == "table" and not _lays_out_a_page(element):
        yield from (Heading(_text(caption)) for caption in element.iterchildren("caption"))
        rows = [list(row.iterchildren("td", "th")) for row in element.iter("tr")]
        has_header = bool(rows) and all(cell.tag == "th" for cell in rows[0])
        yield Table(list(_cells(rows)), has_header)
    else:
        yield from _within(element, depth + (element.tag in ("li", "dd")))


def _cells(rows: list[list[Element]]) -> Iterator[list[str]]:
    """A merged cell counts in every row and column that it spans, so that the others keep their columns."""
    hanging: dict[int, tuple[str, int]] = {}  # by column: the text, and the row at which it stops
    for number, row in enumerate(rows):
        texts: list[str] = []
        for cell in (*row, None):
            while hanging.get(len(texts), ("", 0))[1] > number:
                texts.append(hanging[len(texts)][0])
            if cell is not None:
                text = " ".join(part.text for part in _within(cell, 1) if isinstance(part, Paragraph))
                for _ in range(_span(cell, "colspan")):
                    hanging[len(texts)] = text, number + _span(cell, "rowspan")
                    texts.append(text)
        yield texts


def _span(cell: Element, direction: str) -> int:
    given = cell.get(direction, "")
    return int(given) if re.fullmatch(r"[1-9][0-9]?", given) else 1


def _paragraph(text: str, depth: int) -> Iterator[Paragraph]:
    if text and not text.isspace():
        yield Paragraph(text.replace("\n", " ").replace(_LINE_BREAK, "\n"), depth)


def _text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _is_bold_title(paragraph: Element) -> bool:
    if len(paragraph) != 1 or paragraph[0].tag not in ("b", "strong"):
        return False
    text = _text(paragraph).strip()
    return text == _text(paragraph[0]).strip() and not re.search(r"[.!:]$|\d", text)


def _lays_out_a_page(table: Element) -> bool:
    return next(table.iterdescendants("table", "ul", "ol", *_HEADINGS[:6]), None) is not None
