"""The yardstick for a start: `python bench/bare_loading.py LLAMA_BUILD FILE...` loads each file, and ends.

It uses the runtimes as they come and nothing of deskbell. It runs no model, and makes no cache for one.
"""

import os
import sys
from pathlib import Path

import onnxruntime
from tokenizers import Tokenizer


def load(file: Path) -> object:
    if file.suffix == ".onnx":
        return onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])
    if file.suffix == ".json":
        return Tokenizer.from_file(file)
    import llama_cpp

    binding = llama_cpp.llama_cpp
    binding._lib.ggml_backend_load_all_from_path(bytes(binding._base_path))
    settings = llama_cpp.llama_model_default_params()
    settings.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE  # A mapped file would be read only when it is used.
    return llama_cpp.llama_model_load_from_file(bytes(file), settings)


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    loaded = [load(Path(file)) for file in sys.argv[2:]]
    print("loaded" if all(loaded) else "failed", flush=True)
    os._exit(0)
