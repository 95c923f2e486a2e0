"""llama.cpp's model, tokenizer and cache. The only importer of llama_cpp."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from appliance.engines.llm.protocol import IDLE_TOKENS, POOL_TOKENS
from appliance.setup import native

native.activate("llama_cpp")

import llama_cpp  # noqa: E402
from llama_cpp.llama_chat_format import Jinja2ChatFormatter  # noqa: E402

SEQUENCES = 32
LONGEST_STEP = {"cpu": 64, "cuda": 256}  # In tokens of a prompt.

# At 16 bits SmolLM2's cache is larger than its weights. Only heads of a multiple of 32 can have 8 bits.
_CACHE_TYPES = {
    "cpu": (llama_cpp.GGML_TYPE_Q8_0, llama_cpp.GGML_TYPE_F16),
    "cuda": (llama_cpp.GGML_TYPE_F16,),
}
_SPECIAL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED


class Entry(NamedTuple):
    """One token of a batch."""

    sequence: int
    position: int
    token: int
    predict: bool


class Llama:
    def __init__(self, path: Path, threads: int, device: str) -> None:
        # A portable build has a library for each generation of CPU, and this loads the best that will run.
        # It is called through libllama, because the binding's own handle is on a second copy of libggml.
        binding = llama_cpp.llama_cpp
        binding._lib.ggml_backend_load_all_from_path(bytes(binding._base_path))
        llama_cpp.llama_backend_init()
        loading = llama_cpp.llama_model_default_params()
        # llama.cpp rearranges the weights for this CPU, so a mapped file would be in memory twice.
        loading.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
        # True only when this build has a GPU's backend, and that backend has found a device.
        self.device = "cuda" if device != "cpu" and llama_cpp.llama_supports_gpu_offload() else "cpu"
        file = path.stat()
        self.fingerprint = (str(path), file.st_size, file.st_mtime_ns, llama_cpp.__file__, self.device)
        loading.n_gpu_layers = -1 if self.device == "cuda" else 0
        model = llama_cpp.llama_model_load_from_file(bytes(path), loading)
        if not model:
            raise ValueError("it is not a whole GGUF file, or it does not fit in memory")
        self._vocabulary = llama_cpp.llama_model_get_vocab(model)
        self._vocabulary_size = llama_cpp.llama_vocab_n_tokens(self._vocabulary)

        template = llama_cpp.llama_model_chat_template(model, None)
        if not template:
            raise ValueError("it has no chat template")
        self._format = Jinja2ChatFormatter(
            template.decode(),
            bos_token=self._spelling(llama_cpp.llama_vocab_bos(self._vocabulary)),
            eos_token=self._spelling(llama_cpp.llama_vocab_eos(self._vocabulary)),
        )

        self.longest_step = LONGEST_STEP[self.device]
        largest_batch = 2 * self.longest_step + SEQUENCES  # A double step, and a token for each sequence.
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx = POOL_TOKENS + IDLE_TOKENS
        settings.n_batch = settings.n_ubatch = largest_batch
        settings.n_threads = settings.n_threads_batch = threads
        settings.n_seq_max = SEQUENCES
        settings.kv_unified = True  # One pool, in which sequences share the tokens that they start with.
        for cache_type in _CACHE_TYPES[self.device]:
            settings.type_k = settings.type_v = cache_type
            self._context = llama_cpp.llama_init_from_model(model, settings)
            if self._context:
                break
        else:
            raise ValueError("its cache does not fit in memory")
        self._memory = llama_cpp.llama_get_memory(self._context)
        self._batch = llama_cpp.llama_batch_init(largest_batch, 0, 1)
        if self.device == "cuda":
            self._warm_up(largest_batch)

    def render(self, messages: list[dict[str, str]], tools: list[dict[str, Any]]) -> str:
        # Thinking would use up the reply's tokens while the caller waits.
        return str(self._format(messages=messages, tools=tools or None, enable_thinking=False).prompt)

    def evaluate(self, entries: Sequence[Entry]) -> None:
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, entry in enumerate(entries):
            batch.token[index], batch.pos[index] = entry.token, entry.position
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, entry.sequence
            batch.logits[index] = entry.predict
        if status := llama_cpp.llama_decode(self._context, batch):
            raise RuntimeError(f"llama_decode returned {status}")
        llama_cpp.llama_synchronize(self._context)  # A GPU has only been handed the batch so far.

    def logits(self, index: int) -> NDArray[np.float32]:
        """How likely each token is to follow that entry of the last batch. Valid until the next batch."""
        row = llama_cpp.llama_get_logits_ith(self._context, index)
        return np.ctypeslib.as_array(row, (self._vocabulary_size,))

    def truncate(self, sequence: int, length: int) -> None:
        llama_cpp.llama_memory_seq_rm(self._memory, sequence, length, -1)

    def share(self, source: int, target: int, length: int) -> None:
        llama_cpp.llama_memory_seq_rm(self._memory, target, 0, length)  # Its own copy, if it has one.
        llama_cpp.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def save(self, file: Path, sequence: int, tokens: Sequence[int]) -> bool:
        held = (llama_cpp.llama_token * len(tokens))(*tokens)
        return bool(
            llama_cpp.llama_state_seq_save_file(self._context, bytes(file), sequence, held, len(held))
        )

    def load(self, file: Path, sequence: int, tokens: Sequence[int]) -> bool:
        found, count = (llama_cpp.llama_token * len(tokens))(), ctypes.c_size_t()
        size = llama_cpp.llama_state_seq_load_file(
            self._context, bytes(file), sequence, found, len(found), ctypes.byref(count)
        )
        if not (is_whole := bool(size) and found[: count.value] == list(tokens)):
            self.truncate(sequence, 0)
        return is_whole

    def tokenise(self, text: str, *, special: bool = False) -> list[int]:
        data = text.encode()
        room = (llama_cpp.llama_token * (len(data) + 1))()
        count = llama_cpp.llama_tokenize(self._vocabulary, data, len(data), room, len(room), False, special)
        return list(room[:count])

    def piece(self, token: int) -> bytes:
        room = ctypes.create_string_buffer(1024)
        length = llama_cpp.llama_token_to_piece(self._vocabulary, token, room, len(room), 0, True)
        return room.raw[: max(length, 0)]

    def is_special(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_get_attr(self._vocabulary, token) & _SPECIAL)

    def is_control(self, token: int) -> bool:
        """Whether it shapes the conversation, as the end of a reply does, and is no part of a text."""
        vocabulary = self._vocabulary
        return bool(
            llama_cpp.llama_vocab_is_eog(vocabulary, token)
            or llama_cpp.llama_vocab_is_control(vocabulary, token)
        )

    def _warm_up(self, largest_batch: int) -> None:
        """CUDA loads kernels and takes working memory on first use, which is slow and may fail."""
        for size in (largest_batch, 32, 4, 1):
            self.evaluate([Entry(0, position, 0, position == size - 1) for position in range(size)])
            self.truncate(0, 0)

    def _spelling(self, token: int) -> str:
        return str(llama_cpp.llama_vocab_get_text(self._vocabulary, token).decode()) if token >= 0 else ""
