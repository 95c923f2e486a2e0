"""How many spoken answers become the right value, heard as on a call.

    python -m bench.dictation DICTATION_FOLDER [--digits FOLDER] [--held-out] [--misses]

The first folder holds recordings from AN4 and their `index.jsonl`; the second, lone digits from the Free
Spoken Digit Dataset. Each is split by speaker.
"""

import argparse
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dateutil import parser
from num2words import num2words

from appliance.audio.pcm import read_file
from appliance.config.listening import Listening
from appliance.conversation.listener import Listener
from appliance.daemon.ear import clips_in
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser
from bench.playback import senses
from bench.values_desk import desk_with, taken

TYPES = {"yes_no": "yes_no", "digits": "digits", "date": "date", "spelled": "name", "lone digit": "digits"}
NUMBERS = {"oh": 0} | {
    num2words(n, to=form).replace("-", " "): n for n in range(100) for form in ("cardinal", "ordinal")
}
TUNED_DIGIT_SPEAKERS = ("george", "jackson", "lucas", "nicolas")


def label(kind: str, text: str) -> Any:
    words = text.lower().split()
    match kind:
        case "yes_no":
            return text == "YES"
        case "digits":
            return "".join(str(NUMBERS[word]) for word in words)
        case "date":
            century = len(words) - 1 - words[::-1].index("nineteen")
            day, year = (NUMBERS[" ".join(part)] for part in (words[1:century], words[century + 1 :]))
            return parser.parse(f"{words[0]} {day} {1900 + year}").date().isoformat()
    return "".join(words)


def recordings(args: argparse.Namespace) -> Iterator[tuple[str, Path, str]]:
    for row in map(json.loads, (args.folder / "index.jsonl").read_text().splitlines()):
        if (zlib.crc32(row["wav"].split("-")[1].encode()) % 5 >= 3) == args.held_out:
            yield row["kind"], args.folder / row["wav"], row["text"]
    for path in sorted(args.digits.glob("*.wav")) if args.digits else ():
        digit, speaker, _ = path.name.split("_")
        if (speaker not in TUNED_DIGIT_SPEAKERS) == args.held_out:
            yield "lone digit", path, digit


def hear(path: Path, recogniser: Recogniser) -> str:
    clips = clips_in(read_file(path), senses().ear(Listening(), anticipates=True), Listener(Listening()))
    return " ".join(filter(None, map(recogniser.transcribe, clips)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--digits", type=Path)
    options.add_argument("--held-out", action="store_true")
    options.add_argument("--misses", action="store_true")
    args = options.parse_args()
    recogniser = Recogniser(installed_path(default_for("stt")))
    desks = {kind: desk_with({"value": {"type": type_}}) for kind, type_ in TYPES.items()}
    counts = {kind: Counter[str]() for kind in TYPES}
    for kind, path, text in recordings(args):
        heard = hear(path, recogniser)
        got = taken(desks[kind], heard, "value").get("value")
        is_right = str(got).lower().replace(" ", "") == str(label(kind, text)).lower()
        outcome = "right" if is_right else "asked again" if got is None else "wrong"
        counts[kind][outcome] += 1
        if args.misses and not is_right:
            print(f"{outcome}: {text} was heard as {heard!r} and read as {got}")
    for kind, count in counts.items():
        print(f"{kind}: {count['right']} of {count.total()}", dict(count))


if __name__ == "__main__":
    main()
