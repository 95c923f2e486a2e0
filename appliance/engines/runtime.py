"""How the engines share the cores, and a GPU."""

import ctypes
import logging
import os
from collections.abc import Callable
from pathlib import Path

import onnxruntime

from appliance.engines.frugal import cpu_session

# By default onnxruntime's threads spin after a run, which starves the model that runs next.
STOP_SPINNING = "session.force_spinning_stop"
_CUDA = "CUDAExecutionProvider"
_CUDA_SETTINGS = {
    "cudnn_conv_algo_search": "HEURISTIC",  # By default it times every algorithm for every new length.
    "cudnn_conv_use_max_workspace": "0",  # The language model shares the card.
}


log = logging.getLogger(__name__)


def cores() -> int:
    """The threads for one large model. The cap leaves a big machine's other cores to the calls."""
    return min(len(os.sched_getaffinity(0)), 8)


def open_session(graph: Path, threads: int, device: str = "cpu") -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # Errors are raised as well, so they need not be printed.
    options.add_session_config_entry(STOP_SPINNING, "1")
    if device == "cpu":
        return cpu_session(graph, options)
    from appliance.engines.convert.for_cuda import rewritten, trivial_graph  # onnx is slow to import.

    onnxruntime.preload_dlls()  # NVIDIA's libraries from pip are not on the linker's path.
    # Without CUDA onnxruntime takes the CPU, where a float16 graph needs gigabytes. A small one finds out.
    _cuda_session(trivial_graph(), options)
    with rewritten(graph) as quicker:
        return _cuda_session(quicker, options)


def _cuda_session(graph: Path | bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    session = onnxruntime.InferenceSession(graph, options, [(_CUDA, _CUDA_SETTINGS)], enable_fallback=False)
    if _CUDA not in session.get_providers():
        raise RuntimeError("it found no GPU, or not all of CUDA's libraries")
    ctypes.CDLL(None).malloc_trim(0)
    return session


def on_best_device[Loaded](
    wanted: str, on_cuda: Callable[[], Loaded], on_cpu: Callable[[], Loaded]
) -> tuple[Loaded, str]:
    """`on_cuda` must also run the model once. Only then is cuDNN loaded, which is slow and may fail."""
    if wanted != "cpu" and _CUDA in onnxruntime.get_available_providers():
        try:
            return on_cuda(), "cuda"
        except Exception as error:  # onnxruntime's exceptions have no narrower base in common.
            log.warning("onnxruntime cannot use CUDA: %s", error)
    return on_cpu(), "cpu"
