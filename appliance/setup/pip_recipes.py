"""Compiles the packages that PyPI has only as source."""

import platform
import sys
from pathlib import Path

from appliance.setup import native
from appliance.setup.workshop import Workshop, parallel_jobs

LLAMA_CPP_SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"
SYSTEMD_SHA256 = "4e57f39797fd5d9e2d22b8806a252d7c0106c936039d1e71c8c6b8008e695c0a"
PYAUDIO_SHA256 = "78dfff3879b4994d1f4fc6485646a57755c6ee3c19647a491f790a0895bd2f87"


def build_llama_cpp(shop: Workshop, target: Path) -> None:
    shop.report("Compiling llama.cpp for this CPU, which takes a few minutes")
    compile_llama_cpp(shop, target)


def build_portable_llama_cpp(shop: Workshop, target: Path) -> None:
    shop.report(f"Compiling llama.cpp for any {platform.machine()} box, which takes several minutes")
    if platform.machine() == "aarch64":  # llama.cpp's variants for Arm need GCC 14.
        compile_llama_cpp(shop, target, "GGML_NATIVE=OFF", f"GGML_CPU_ARM_ARCH={native.PORTABLE_ARM}")
    else:
        variants = ("GGML_BACKEND_DL=ON", "GGML_CPU_ALL_VARIANTS=ON", "CMAKE_INSTALL_BINDIR=llama_cpp/lib")
        compile_llama_cpp(shop, target, "GGML_NATIVE=OFF", *variants)


def compile_llama_cpp(shop: Workshop, target: Path, *defines: str) -> None:
    # The binding forces on llama.cpp's "common" library, never loads it, and spends most of the build on it.
    without_common = shop.folder / "without_common.cmake"
    without_common.write_text("set(LLAMA_BUILD_COMMON OFF)\n")
    version, _ = native.RELEASES["llama_cpp"]
    _install(
        shop,
        target,
        f"llama-cpp-python=={version} --hash=sha256:{LLAMA_CPP_SHA256}",
        cmake_defines=";".join(
            ["LLAVA_BUILD=OFF", f"CMAKE_PROJECT_llama.cpp_INCLUDE={without_common}", *defines]
        ),
    )


def build_systemd(shop: Workshop, target: Path) -> None:
    version, _ = native.RELEASES["systemd"]
    shop.report("Compiling the journal's Python binding")
    _install(shop, target, f"systemd-python=={version} --hash=sha256:{SYSTEMD_SHA256}")


def build_pyaudio(shop: Workshop, target: Path) -> None:
    version, _ = native.RELEASES["pyaudio"]
    shop.report("Compiling the sound card's Python binding")
    _install(shop, target, f"pyaudio=={version} --hash=sha256:{PYAUDIO_SHA256}")


def _install(shop: Workshop, target: Path, requirement: str, cmake_defines: str = "") -> None:
    requirements = shop.folder / "requirements.txt"  # pip takes a hash only from a file
    requirements.write_text(requirement)
    pip_install(
        shop,
        target,
        requirements,
        *("--no-binary=:all:", "--no-build-isolation", "--use-pep517"),
        CMAKE_BUILD_PARALLEL_LEVEL=str(parallel_jobs()),
        SKBUILD_CMAKE_DEFINE=cmake_defines,  # pip ignores --config-settings for a package named in a file
    )


def pip_install(shop: Workshop, target: Path, requirements: Path, *options: str, **environment: str) -> None:
    shop.run(
        *(sys.executable, "-m", "pip", "install", "--verbose", "--target", target, "-r", requirements),
        *options,
        "--no-deps",  # What these need to build and to run is among deskbell's own, and so is locked.
        "--no-cache-dir",  # a cached wheel may have been compiled for another CPU
        cwd=shop.folder,
        TMPDIR=str(shop.folder),  # /tmp may be in memory, and nothing would tidy it after a kill
        **environment,
    )
