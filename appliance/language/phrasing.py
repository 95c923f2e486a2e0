"""Where a sentence may be cut, so that its start is heard while the rest is synthesised."""

from collections.abc import Callable

from appliance.language.pack import Language

SHORTEST_PART, LONGEST_LEAD_IN = 2, 12  # in words
QUICK_ENOUGH_WHOLE = 5  # spoken words
_PAUSES = (",", ":", ";")


def going_on(text: str) -> str:
    """A voice ends a text on a falling note, unless it ends in a comma."""
    return text if text.endswith(_PAUSES) else f"{text},"


def lead_in(opening: str, language: Language) -> str | None:
    """Of the words that a sentence always begins with, as many as sound natural before a short pause."""
    said = opening.split()[:LONGEST_LEAD_IN]
    if pauses := [count for count, word in enumerate(said, 1) if word.endswith(_PAUSES)]:
        said = said[: max(pauses[-1], SHORTEST_PART)]
    while len(said) > SHORTEST_PART and said[-1].lower() in language.dangling_words:
        said.pop()
    is_sayable = len(said) >= SHORTEST_PART and len(said[-1]) > 1  # Before a pause, "a" is read as a letter.
    return going_on(" ".join(said)) if is_sayable else None


def in_parts(sentence: str, pronounce: Callable[[str], str], is_ready: Callable[[str], bool]) -> list[str]:
    """The longest start that is ready, then all up to the next comma, then the rest."""
    spoken, said = pronounce(sentence), sentence.split()
    if is_ready(sentence) or len(spoken.split()) <= QUICK_ENOUGH_WHOLE:
        return [sentence]

    def reads_the_same(cut: int) -> bool:
        """It does not in the middle of a date, a price or a phone number."""
        if said[cut - 1].rstrip(",")[-1:].isdigit() and said[cut][0].isdigit():
            return False
        return f"{pronounce(' '.join(said[:cut]))} {pronounce(' '.join(said[cut:]))}" == spoken

    starts = range(min(LONGEST_LEAD_IN, len(said) - 1), SHORTEST_PART - 1, -1)
    ready = (cut for cut in starts if is_ready(going_on(" ".join(said[:cut]))))
    first = next(filter(reads_the_same, ready), 0)
    commas = (cut for cut in range(first + SHORTEST_PART, len(said)) if said[cut - 1].endswith(_PAUSES))
    second = next(filter(reads_the_same, commas), first)
    return [" ".join(part) for part in (said[:first], said[first:second], said[second:]) if part]
