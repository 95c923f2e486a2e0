"""Loads a graph onto the CPU in as little memory as it can have at full speed."""

import contextlib
import ctypes
import threading
from collections.abc import Iterator
from pathlib import Path

import onnxruntime

_LIBC = ctypes.CDLL(None)
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # mallopt's
_SMALLEST_WEIGHTS = 128 * 1024
_LARGEST_ON_THE_HEAP = 32 * 1024 * 1024  # as far as glibc's own tuning goes

_loads = 0  # under way, on any thread: mallopt's settings are the whole process's
_counting = threading.Lock()

# An arena keeps the working memory of its largest run for good. The large models take turns, so one will do.
onnxruntime.create_and_register_allocator(
    onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    ),
    onnxruntime.OrtArenaCfg({}),
)


def cpu_session(graph: Path, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.enable_mem_pattern = False  # It keeps a plan for each length of input, and few lengths recur.
    with _weights_mapped():
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@contextlib.contextmanager
def _weights_mapped() -> Iterator[None]:
    """Each weight is read, repacked and freed. Mapped by itself it goes back at once, and not at the end."""
    global _loads
    with _counting:
        _loads += 1
        _LIBC.mallopt(_MMAP_THRESHOLD, _SMALLEST_WEIGHTS)
    try:
        yield
    finally:
        with _counting:
            _loads -= 1
            if not _loads:
                _LIBC.mallopt(_MMAP_THRESHOLD, _LARGEST_ON_THE_HEAP)
                _LIBC.mallopt(_TRIM_THRESHOLD, 2 * _LARGEST_ON_THE_HEAP)
        _LIBC.malloc_trim(0)
