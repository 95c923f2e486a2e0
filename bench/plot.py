"""Draws the plot in docs/performance.md: `python -m bench.plot < GAPS.json > docs/performance.svg`

The input gives each row's name and its gaps in milliseconds. A name that has "Pipecat" in it is drawn grey.
"""

import json
import math
import statistics
import sys
from collections.abc import Iterator
from html import escape

WIDTH, LEFT, RIGHT, ROW = 760, 250, 20, 30
TICKS_S = (0.2, 0.5, 1, 2, 5, 10)
LEAST_MS, MOST_MS = 150, 13_000


def across(gap_ms: float) -> int:
    share = math.log(gap_ms / LEAST_MS) / math.log(MOST_MS / LEAST_MS)
    return round(LEFT + share * (WIDTH - LEFT - RIGHT))


def shapes(rows: dict[str, list[int]]) -> Iterator[str]:
    bottom = ROW * len(rows) + ROW // 2
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + ROW}">'
    yield '<rect width="100%" height="100%" fill="white"/><g font-family="sans-serif" font-size="13">'
    for seconds in TICKS_S:
        x = across(1000 * seconds)
        yield f'<path d="M{x} 10V{bottom}" stroke="#ddd"/>'
        yield f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{seconds} s</text>'
    for place, (name, gaps) in enumerate(rows.items(), 1):
        y, colour = ROW * place, "#666" if "Pipecat" in name else "#0b6bcb"
        yield f'<text x="{LEFT - 10}" y="{y + 4}" text-anchor="end">{escape(name)}</text>'
        yield from (
            f'<circle cx="{across(gap)}" cy="{y}" r="4" fill="{colour}" opacity=".45"/>' for gap in gaps
        )
        yield f'<path d="M{across(statistics.median(gaps))} {y - 10}v20" stroke="black" stroke-width="2"/>'
    yield "</g></svg>"


if __name__ == "__main__":
    print("\n".join(shapes(json.load(sys.stdin))))
