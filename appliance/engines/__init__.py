"""The models, and the scheduler that shares the cores among them."""

from appliance.setup import native

# Before anything here imports onnxruntime, whose build for CUDA has the same name as the plain one.
if native.folder("cuda").is_dir():
    native.activate("cuda")
