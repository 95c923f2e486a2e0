"""PDF files, which keep lines but no paragraphs."""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pypdfium2

from appliance.config.files import MEGABYTE
from appliance.config.knowledge import LARGEST_MB
from appliance.config.knowledge.blocks import Block, Paragraph
from appliance.config.problems import OfficeError, Problem

MOST_PAGES = 2000
_PAGE_NUMBER = re.compile(r"[- ]*(?:[^\W\d]+ )?(\d+)(?: ?(?:/|[^\W\d]+) ?\d+)?[- ]*")


def read_blocks(path: Path, content: bytes) -> Iterator[Block]:
    try:
        pages = list(_pages(path, content))
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        cause = "is encrypted; save a copy without a password" if locked else "is damaged, or is not a PDF"
        raise OfficeError(Problem(path, 1, cause)) from error
    if not any(pages):
        cause = "holds no text, as a scanned PDF does; run text recognition (OCR) on it, or type it out"
        raise OfficeError(Problem(path, 1, cause))
    yield Paragraph("\n".join(_without_margins(pages)))


def _pages(path: Path, content: bytes) -> Iterator[list[str]]:
    room = LARGEST_MB * MEGABYTE
    with contextlib.closing(pypdfium2.PdfDocument(content)) as document:
        if len(document) > MOST_PAGES:
            raise OfficeError(Problem(path, 1, f"more than the limit of {MOST_PAGES:,} pages"))
        for page in document:
            with contextlib.closing(page):
                text = page.get_textpage().get_text_range()
            if (room := room - len(text)) < 0:
                raise OfficeError(Problem(path, 1, f"its text is larger than the limit of {LARGEST_MB} MB"))
            # PDFium marks a word that was hyphenated at the end of a line. NFKC undoes ligatures.
            text = re.sub(r"[\ufb00-\ufb06]", lambda tie: unicodedata.normalize("NFKC", tie[0]), text)
            yield [line.strip() for line in re.sub(r"[\x02\ufffe]", "", text).splitlines() if line.strip()]


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """Page numbers and running heads would land in the middle of a sentence that crosses pages."""
    edges = Counter(line for page in pages for line in {*page[:1], *page[-1:]})
    for number, page in enumerate(pages, 1):
        for index, line in enumerate(page):
            if index in (0, len(page) - 1):
                numbered = _PAGE_NUMBER.fullmatch(line[:40])
                repeats = number > 1 and edges[line] > max(1, len(pages) // 2)
                if repeats or (numbered and numbered[1] == str(number)):
                    continue
            yield line
