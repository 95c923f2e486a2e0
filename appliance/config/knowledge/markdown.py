"""Markdown, and plain text, whose underlines and bullets follow the same habits."""

import re
from collections.abc import Iterator
from pathlib import Path

import cmarkgfm

from appliance.config.files import as_text, front_matter
from appliance.config.knowledge.blocks import Block
from appliance.config.knowledge.html import blocks_of

# "Unsafe" passes the file's own HTML through, to be read as text. It is never shown in a browser.
_OPTIONS = cmarkgfm.Options.CMARK_OPT_HARDBREAKS | cmarkgfm.Options.CMARK_OPT_UNSAFE


def read_blocks(path: Path, content: bytes) -> Iterator[Block]:
    _, text = front_matter(as_text(path, content))
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    text = re.sub(r"(?<=\d)([*~])(?=\d)", r"\\\1", text)  # or "2*4 and 4*4" would lose its stars, as emphasis
    return blocks_of(
        path, cmarkgfm.markdown_to_html_with_extensions(text, _OPTIONS, ["table", "strikethrough"])
    )
