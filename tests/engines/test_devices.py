"""What can be told of the CUDA path with no GPU."""

import asyncio
import logging
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnxruntime.capi.onnxruntime_pybind11_state import Fail

from appliance.engines import runtime
from appliance.engines.convert.for_cuda import rewritten
from appliance.engines.convert.graph import write_graph
from appliance.engines.llm import client, protocol
from appliance.engines.local import LocalTts
from appliance.engines.scheduler import Priority, Scheduler
from appliance.setup import nvidia


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("appliance"), "propagate", True)
    return caplog


@pytest.fixture
def built_for_cuda(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])


def test_a_failure_on_cuda_is_logged_and_the_cpu_takes_over(built_for_cuda, logged):
    def on_cuda():
        raise RuntimeError("libcudnn.so.9 is missing")

    assert runtime.on_best_device("auto", on_cuda, lambda: "model") == ("model", "cpu")
    assert "libcudnn.so.9 is missing" in logged.text


@pytest.mark.parametrize(("wanted", "device"), [("auto", "cuda"), ("cuda", "cuda"), ("cpu", "cpu")])
def test_a_working_gpu_is_used_unless_the_cpu_is_asked_for(built_for_cuda, wanted, device):
    assert runtime.on_best_device(wanted, lambda: "cuda", lambda: "cpu") == (device, device)


def test_sentences_under_way_when_the_gpu_fails_are_spoken_by_the_cpu(tmp_path, monkeypatch, logged):
    def broken(*_):
        raise Fail("CUDA failure 999")

    def open_voice(path, device):
        speak = broken if device != "cpu" else lambda text, *_: text
        return SimpleNamespace(speak=speak, device="cpu" if device == "cpu" else "cuda")

    async def speak_twice(engine):
        return await asyncio.gather(*(engine.speak(text, "en", 1, Priority.WAITING) for text in "ab"))

    monkeypatch.setattr("appliance.engines.tts.open_voice", open_voice)
    scheduler = Scheduler()
    engine = LocalTts(tmp_path, "auto", scheduler)
    assert asyncio.run(speak_twice(engine)) == ["a", "b"]
    scheduler.close()
    assert engine.device == "cpu"
    assert logged.text.count("CUDA failure 999") == 1


def test_a_language_model_too_large_for_the_card_loads_on_the_cpu(tmp_path, monkeypatch, logged):
    class Process(SimpleNamespace):
        def loaded(self):
            if self.device != "cpu":
                raise client.EngineDownError("it does not fit in memory")
            return protocol.Ready("cpu")

    monkeypatch.setattr(nvidia, "has_driver", lambda: True)
    monkeypatch.setattr(client, "_Process", lambda path, device: Process(device=device, wait=lambda: 1))
    model = client.LanguageModel(tmp_path)
    model._load()
    assert model.device == "cpu"
    assert "failed to load on the GPU" in logged.text


def before_and_after(path, x, operation):
    """The operators left by the rewrite for CUDA, and each graph's result on the CPU."""
    with write_graph(path) as graph:
        result = operation(graph, graph.input("x", onnx.TensorProto.FLOAT, list(x.shape)))
        graph.output("y", onnx.TensorProto.FLOAT, None, result)
    with rewritten(path) as other:
        operators = {node.op_type for node in onnx.load(other).graph.node}
        return operators, *(runtime.open_session(each, 1).run(None, {"x": x})[0] for each in (path, other))


# The window, stride, dilation and two pads along one axis.
AXES = st.tuples(
    st.integers(1, 4), st.integers(1, 3), st.integers(1, 2), st.integers(0, 3), st.integers(0, 3)
)


@settings(max_examples=40)
@given(st.lists(AXES, min_size=1, max_size=2), st.sampled_from([1, 2, 4]), st.booleans())
def test_a_rewritten_convolution_gives_the_same_result(tmp_path_factory, axes, groups, has_bias):
    window, strides, dilations, before, after = zip(*axes, strict=True)
    random = np.random.default_rng(0).standard_normal
    weights = [random((4, 4 // groups, *window), np.float32), *[random(4, np.float32)] * has_bias]
    attributes = {"group": groups, "strides": strides, "dilations": dilations, "pads": before + after}
    operators, expected, result = before_and_after(
        tmp_path_factory.getbasetemp() / "convolution.onnx",
        random((1, 4, *[9] * len(axes)), np.float32),
        lambda graph, x: graph.op("Conv", x, *weights, **attributes),
    )
    assert ("Conv" in operators) == (groups == 2)  # neither dense nor depthwise
    np.testing.assert_allclose(result, expected, atol=1e-4)


def test_an_int8_product_becomes_one_that_cuda_has(tmp_path):
    random = np.random.default_rng(0).standard_normal
    weight, bias = random((8, 64), np.float32), random(8, np.float32)
    operators, expected, result = before_and_after(
        tmp_path / "product.onnx",
        random((1, 5, 64), np.float32),
        lambda graph, x: graph.linear(x, weight, bias),
    )
    assert "DynamicQuantizeMatMul" not in operators
    assert np.linalg.norm(result - expected) < 0.02 * np.linalg.norm(expected)


@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.skipif(nvidia.has_driver(), reason="it needs a box with no GPU")
def test_a_missing_gpu_is_noticed_before_the_graph_is_read(tmp_path):
    with pytest.raises(RuntimeError, match="no GPU"):
        runtime.open_session(tmp_path / "never-read.onnx", 1, "cuda")
