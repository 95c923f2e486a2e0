"""A cross-encoder, which reads a question and a passage together."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from tokenizers import CompiledTokenizer

from appliance.engines.embedding import encodable, load_encoder


class Reader:
    def __init__(self, path: Path) -> None:
        # A turn's clauses come up again at each of its pauses.
        self.read = functools.lru_cache(16)(functools.partial(_read, *load_encoder(path)))


def _read(
    tokenizer: CompiledTokenizer, session: InferenceSession, question: str, passage: str
) -> NDArray[np.float32]:
    """The mean state of the question's tokens, then the passage's. Each has seen the other side."""
    pair = tokenizer.encode((encodable(question), encodable(passage)))
    ids, sides = np.array([pair.ids], np.int64), np.array([pair.type_ids], np.int64)
    states = session.run(None, {"input_ids": ids, "token_type_ids": sides})[0]
    return np.concatenate([states[sides == side].mean(axis=0) for side in (0, 1)])
