"""Recognition with a sherpa-onnx model folder that the owner supplies. Only Parakeet's has been tried."""

from pathlib import Path

import onnx
from onnxruntime import RunOptions
from sherpa_onnx import OfflineRecognizer

from appliance.audio.pcm import RATE, Samples
from appliance.engines.hints import Hints
from appliance.engines.receipt import loading
from appliance.engines.runtime import cores
from appliance.engines.stt import SHORTEST_S, Recogniser

# For a folder with one network, by how the `model_type` in its metadata starts.
_LOADERS = {
    "sense_voice": OfflineRecognizer.from_sense_voice,
    "paraformer": OfflineRecognizer.from_paraformer,
    "EncDec": OfflineRecognizer.from_nemo_ctc,
    "zipformer2": OfflineRecognizer.from_zipformer_ctc,
    "wenet_ctc": OfflineRecognizer.from_wenet_ctc,
}
_MOONSHINE = ("preprocess", "encode", "uncached_decode", "cached_decode")


class OtherRecogniser:
    device = "cpu"  # PyPI's sherpa-onnx has no other.
    can_be_stopped = False

    def __init__(self, recogniser: OfflineRecognizer) -> None:
        self._recogniser = recogniser

    def transcribe(self, samples: Samples, hints: Hints, run: RunOptions | None = None) -> str:
        if len(samples) < SHORTEST_S * RATE:
            return ""
        stream = self._recogniser.create_stream()
        stream.accept_waveform(RATE, samples)
        self._recogniser.decode_stream(stream)
        return hints.applied_to(str(stream.result.text).strip())


def open_recogniser(folder: Path, device: str = "cpu") -> Recogniser | OtherRecogniser:
    """Tells the kind of model first, because sherpa-onnx ends the process when it is given another."""

    def find(pattern: str) -> str:
        if found := sorted(folder.glob(pattern), key=lambda path: ("int8" not in path.name, path)):
            return str(found[0])
        raise ValueError(f"it holds no {pattern}")

    with loading(folder):
        tokens, threads = find("*tokens.txt"), cores()
        if any(folder.glob("joiner*.onnx")):
            parts = [find(f"{part}*.onnx") for part in ("encoder", "decoder", "joiner")]
            if _is_our_parakeet(parts[1]):
                return Recogniser(folder, device)
            is_icefall = "joiner_dim" in _metadata(parts[-1])  # NeMo does not write it.
            kind = "transducer" if is_icefall else "nemo_transducer"
            loaded = OfflineRecognizer.from_transducer(*parts, tokens, threads, model_type=kind)
            return OtherRecogniser(loaded)
        if any(folder.glob("preprocess*.onnx")):
            parts = [find(f"{part}*.onnx") for part in _MOONSHINE]
            return OtherRecogniser(OfflineRecognizer.from_moonshine(*parts, tokens, threads))
        if any(folder.glob("*-encoder*.onnx")):
            parts = [find("*-encoder*.onnx"), find("*-decoder*.onnx")]
            return OtherRecogniser(OfflineRecognizer.from_whisper(*parts, tokens, "", num_threads=threads))
        network = find("*.onnx")
        kind = _metadata(network).get("model_type", "")
        for start, load in _LOADERS.items():
            if kind.startswith(start) and kind != "EncDecMultiTaskModel":
                return OtherRecogniser(load(network, tokens, threads))
        raise ValueError(f"deskbell does not know its kind of model, '{kind}'")


def _is_our_parakeet(decoder: str) -> bool:
    """Other exports name and shape their tensors differently, so they are left to sherpa-onnx."""
    return "next_hidden" in {
        tensor.name for tensor in onnx.load(decoder, load_external_data=False).graph.output
    }


def _metadata(network: str) -> dict[str, str]:
    return {entry.key: entry.value for entry in onnx.load(network, load_external_data=False).metadata_props}
