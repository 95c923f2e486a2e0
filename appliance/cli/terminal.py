"""Prints what callers said."""

from collections.abc import Iterable


def show(lines: Iterable[str]) -> None:
    """A caller's words and caller ID are theirs to choose, and must not drive the terminal."""
    for line in lines:
        print(line if line.isprintable() else "".join(each if each.isprintable() else "?" for each in line))
