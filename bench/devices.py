"""How quick the local engines are on the CPU and on CUDA, and whether the two agree.

    python -m bench.devices llm|stt|tts [--model PATH] [--recordings DIR] [--devices cpu cuda]

Every input has a length that the engine has not met before, as on a call. Times are by the clock.
"""

import argparse
import itertools
import math
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from appliance.audio.pcm import RATE, read_file
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.chat import ChatRequest
from appliance.engines.llm import LanguageModel, run_to_end
from appliance.language.text import plain

# Each is one token of SmolLM2's.
WORDS = ("we", "are", "open", "every", "day", "and", "you", "can", "bring", "the", "car", "in", "at", "nine")
OPTIONS = ["A", "B", "C", "D"]


def words(count: int, seed: int = 0) -> str:
    return " ".join(Random(f"{count} {seed}").choices(WORDS, k=count))


def timed(what: str, work: Callable[[Any], Any], inputs: Iterable[Any]) -> list[Any]:
    results, times = [], []
    for each in inputs:
        started = time.perf_counter()
        results.append(work(each))
        times.append(1000 * (time.perf_counter() - started))
    print(f"  {what}: median {np.median(times):.1f} ms, first {times[0]:.0f}, slowest {max(times):.0f}")
    return results


def language_model(path: Path, device: str) -> list[Any]:
    model = LanguageModel(path, device=device)
    timed("load", lambda _: model.start(), [0])
    print("  runs on", model.device)

    def weigh(tokens: int) -> list[float]:
        return run_to_end(model.weigh([("system", words(200))], words(tokens), OPTIONS))

    def read(tokens: int) -> None:
        run_to_end(model.weigh([], words(tokens), OPTIONS))

    def write(seeds: list[int]) -> None:
        requests = (ChatRequest([("user", words(5, seed))], max_tokens=64) for seed in seeds)
        list(itertools.zip_longest(*(model.write(request, begun="1, 2, 3,") for request in requests)))

    try:
        weights = timed("weigh 30 to 60 tokens after a cached prompt", weigh, range(30, 61))
        timed("read 1,000 tokens", read, range(999, 1002))
        timed("write 64 tokens", write, [[0], [1], [2]])
        timed("write 64 tokens for each of four calls", write, [range(n, n + 4) for n in (4, 8, 12)])
    finally:
        model.close()
    return weights


def voice(path: Path, device: str) -> list[Any]:
    from appliance.engines.tts import Voice

    (piper,) = timed("load", lambda _: Voice(path, device), [0])
    print("  runs on", piper.device)
    timed("speak 4 to 24 words", piper.speak, (words(4 + 8 * n % 21, n) for n in range(42)))
    return []  # Piper draws noise for each sentence, so no two are alike.


def recogniser(path: Path, device: str, recordings: Path | None) -> list[Any]:
    from appliance.engines.stt import Recogniser
    from appliance.engines.tts import Voice

    (parakeet,) = timed("load", lambda _: Recogniser(path, device), [0])
    print("  runs on", parakeet.device)
    speech = Voice(installed_path(default_for("tts"))).speak(words(60))
    for seconds in (2, 5, 10):
        clips = (speech[: seconds * RATE + 160 * n] for n in range(-10, 11))
        timed(f"hear about {seconds} s", parakeet.transcribe, clips)
    files = sorted(recordings.rglob("*.wav")) if recordings else []
    return [parakeet.transcribe(read_file(file)) for file in files]


def compare_transcripts(pairs: list[tuple[str, str]]) -> None:
    different = [(a, b) for a, b in pairs if plain(a) != plain(b)]
    print(f"the same words: {len(pairs) - len(different)} of {len(pairs)}")
    for a, b in different:
        print(f"  {a} | {b}")


def compare_weights(pairs: list[tuple[list[float], list[float]]]) -> None:
    errors = [math.dist(a, b) / math.hypot(*a) for a, b in pairs]
    print(f"relative difference of the outputs: median {np.median(errors):.3f}, most {max(errors):.3f}")
    print(f"the same choice: {sum(np.argmax(a) == np.argmax(b) for a, b in pairs)} of {len(pairs)}")


def main() -> None:
    engines = {
        "llm": language_model,
        "stt": lambda path, device: recogniser(path, device, options.recordings),
        "tts": voice,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=engines)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--devices", nargs="+", default=["cpu", "cuda"])
    parser.add_argument("--recordings", type=Path, help="WAV files that both devices transcribe")
    options = parser.parse_args()
    path = options.model or installed_path(default_for(options.kind))
    outputs = []
    for device in options.devices:
        print(device)
        outputs.append(engines[options.kind](path, device))
    if len(outputs) == 2 and outputs[0]:
        compare = compare_weights if options.kind == "llm" else compare_transcripts
        compare(list(zip(*outputs, strict=True)))


if __name__ == "__main__":
    main()
