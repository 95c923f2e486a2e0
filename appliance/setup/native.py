"""Finds the modules that `deskbell setup` compiled. Light, because every process imports it.

They live in the cache, not in the virtual environment, so that every environment shares one build.
A folder's name holds all that its build depends on: what no longer fits is simply not found.
"""

import os
import re
import sys
import sysconfig
import zlib
from pathlib import Path
from typing import Literal

from appliance import paths
from appliance.errors import DeskbellError
from appliance.setup import nvidia

Name = Literal["pjsua2", "llama_cpp", "systemd", "pyaudio", "cuda", "llama_cpp_cuda"]

# The upstream version, and a revision to raise whenever the recipe changes.
RELEASES: dict[Name, tuple[str, int]] = {
    "pjsua2": ("2.17", 1),
    "llama_cpp": ("0.3.38", 1),
    "systemd": ("235", 1),
    "pyaudio": ("0.2.14", 1),
    "cuda": ("13", 1),  # the wheels in cuda.txt
    "llama_cpp_cuda": ("0.3.38", 1),
}
CUDA_TOOLKIT = Path("nvidia/cu13")  # within the build "cuda"

# The Raspberry Pi 5's instructions, as the compiler and as the kernel name them.
PORTABLE_ARM = "armv8.2-a+dotprod+fp16"
_PORTABLE_ARM_NEEDS = {"atomics", "asimdrdm", "asimddp", "asimdhp"}

_CPUINFO = Path("/proc/cpuinfo")
# x86 lists mitigations beside instructions, and a kernel update must not orphan a build.
_X86_INSTRUCTIONS = re.compile(r"abm|adx|amx|avx|bmi|f16c|fma|gfni|movbe|popcnt|sse|ssse|vaes|vpclmul")


def activate(name: Name) -> None:
    """Makes `import NAME` work."""
    build = folder(name)
    if not build.is_dir():
        raise DeskbellError(f"{name} is not built for this machine and this Python. Run `deskbell setup`.")
    if str(build) not in sys.path:
        sys.path.insert(0, str(build))


def cuda_environment() -> dict[str, str]:
    """Lets a child process find the CUDA libraries that set-up installed."""
    folders = [str(folder("cuda") / CUDA_TOOLKIT / "lib"), os.environ.get("LD_LIBRARY_PATH")]
    return {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}


def root() -> Path:
    return paths.cache_dir() / "native"


def folder(name: Name) -> Path:
    """The build to use: this CPU's own, or else a portable one. Exists only when it is complete."""
    own, portable = destination(name), destination(name, portable=True)
    return portable if not own.is_dir() and portable.is_dir() and _runs_portable_builds() else own


def destination(name: Name, *, portable: bool = False) -> Path:
    version, revision = RELEASES[name]
    key = f"{name}-{version}-{revision}-{sysconfig.get_config_var('SOABI')}"
    if name == "llama_cpp":
        key += "-portable" if portable else f"-{cpu_fingerprint()}"
    elif name == "llama_cpp_cuda":
        key += f"-{cpu_fingerprint()}-sm{nvidia.compute_capability() or ''}"
    return root() / key


def cpu_fingerprint(cpuinfo: Path = _CPUINFO) -> str:
    """Differs between CPUs that run different instructions."""
    return f"{zlib.crc32(' '.join(sorted(_instructions(cpuinfo))).encode()):08x}"


def _runs_portable_builds() -> bool:
    """All do but Arm's older cores, such as the Raspberry Pi 4's."""
    instructions = set(_instructions(_CPUINFO))
    return "asimd" not in instructions or instructions >= _PORTABLE_ARM_NEEDS


def _instructions(cpuinfo: Path) -> list[str]:
    with cpuinfo.open() as lines:
        listing = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    features = listing.partition(":")[2].split()
    return list(filter(_X86_INSTRUCTIONS.match, features)) if listing.startswith("flags") else features
