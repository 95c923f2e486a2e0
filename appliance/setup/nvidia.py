"""What the box has of NVIDIA's."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

_JETSON_RELEASE = Path("/etc/nv_tegra_release")
CUDA_13_NEEDS = "driver 580 or later (JetPack 7 on a Jetson), and a GTX 16 or RTX 20 card or later"
_PATIENCE_S = 10  # nvidia-smi hangs when a card has stopped answering.


def has_driver() -> bool:
    """Whether it is installed. It may still be broken, as after a kernel update."""
    return shutil.which("nvidia-smi") is not None or is_jetson()


def is_jetson() -> bool:
    return _JETSON_RELEASE.exists()


def memory_gb() -> float | None:
    """In GiB: the first card's own, or the box's where the two share it. None if no GPU answers."""
    answer = _ask("memory.total")
    if answer.isdecimal():
        return int(answer) / 1024
    if answer or is_jetson():  # A GPU with none of its own answers "[N/A]".
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return None


def compute_capability() -> int | None:
    """The GPU's generation as the compiler names it: 87 for a Jetson Orin."""
    digits = _ask("compute_cap").replace(".", "")
    return int(digits) if digits.isdecimal() else None


def runs_cuda_13() -> bool:
    driver = _ask("driver_version").partition(".")[0]
    return driver.isdecimal() and int(driver) >= 580 and (compute_capability() or 75) >= 75


@functools.cache
def _ask(field: str) -> str:
    query = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader,nounits"]
    try:
        answer = subprocess.run(query, capture_output=True, text=True, timeout=_PATIENCE_S, check=True)
    except OSError, subprocess.SubprocessError:
        return ""
    return answer.stdout.partition("\n")[0].strip()
