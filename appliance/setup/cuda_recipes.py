"""What set-up adds on a box with an NVIDIA GPU. Most boxes need nothing of NVIDIA's but the driver."""

import os
import shutil
from pathlib import Path

from appliance.errors import DeskbellError
from appliance.setup import native, nvidia
from appliance.setup.pip_recipes import compile_llama_cpp, pip_install
from appliance.setup.workshop import Workshop, require_space

WHEELS = Path(__file__).with_name("cuda.txt")
WHEELS_NEED_BYTES = 5_000_000_000  # packed and unpacked at once
_TOOLKITS_COMPILERS = "/usr/local/cuda/bin"  # JetPack and NVIDIA's packages leave it off the PATH.


def install_wheels(shop: Workshop, target: Path) -> None:
    if not nvidia.runs_cuda_13():
        raise DeskbellError(f"onnxruntime is published for CUDA 13, which needs {nvidia.CUDA_13_NEEDS}.")
    require_space(shop.folder, WHEELS_NEED_BYTES)
    shop.report("Downloading onnxruntime for CUDA, and NVIDIA's libraries and compiler (1.2 GB)")
    pip_install(shop, target, WHEELS, "--only-binary=:all:")
    # A wheel cannot hold links, and these are the names that CMake and the linker look for.
    toolkit = target / native.CUDA_TOOLKIT
    for library in list(toolkit.glob("lib/*.so.13")):
        if not (name := library.with_suffix("")).exists():
            name.symlink_to(library.name)
    if not (toolkit / "lib64").exists():
        (toolkit / "lib64").symlink_to("lib")


def build_llama_cpp(shop: Workshop, target: Path) -> None:
    compiler = _compiler()
    shop.report(f"Compiling llama.cpp for this GPU with {compiler}, which can take most of an hour")
    capability = nvidia.compute_capability()
    compile_llama_cpp(
        shop,
        target,
        "GGML_CUDA=ON",
        f"CMAKE_CUDA_COMPILER={compiler}",
        f"CUDAToolkit_ROOT={Path(compiler).parent.parent}",  # or CMake mixes in any other that it finds
        # Machine code only, since a driver cannot compile the intermediate code of a newer compiler.
        *([f"CMAKE_CUDA_ARCHITECTURES={capability}-real"] if capability else []),
        "GGML_CUDA_NO_VMM=ON",  # It links to a stand-in for the driver, which the wheels lack.
        "GGML_CUDA_NCCL=OFF",  # It is for several cards.
    )


def _compiler() -> str:
    wheels = native.folder("cuda") / native.CUDA_TOOLKIT / "bin"
    folders = [str(wheels), _TOOLKITS_COMPILERS, os.environ.get("PATH", os.defpath)]
    if found := shutil.which("nvcc", path=os.pathsep.join(folders)):
        return found
    package = "nvidia-jetpack" if nvidia.is_jetson() else "nvidia-cuda-toolkit"
    raise DeskbellError(f"There is no CUDA compiler for this driver. As root, run: apt-get install {package}")
