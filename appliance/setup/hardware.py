"""What the box is made of, and the profile that follows from it. Quick to import."""

import functools
import os
import platform
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from appliance.errors import BadInputError
from appliance.setup import nvidia

ProfileName = Literal["small", "standard", "gpu"]

GB = 10**9
# What all of deskbell's processes stay under, with the default models on the CPU.
BUDGET_GB = {"small": 2.0, "standard": 3.8}
LANGUAGE_MODEL_NEEDS_GB = 5  # The standard budget, and room for the system.
VARIABLE = "DESKBELL_HARDWARE"


@dataclass(frozen=True)
class Profile:
    name: ProfileName
    reason: str  # completes "because ..."
    max_calls: int

    @property
    def has_language_model(self) -> bool:
        """Whether one runs on the box when the office names none."""
        return self.name != "small"

    def __str__(self) -> str:
        return f"{self.name}, because {self.reason}"


@dataclass(frozen=True)
class Hardware:
    memory_gb: float  # what this process may use, which a cgroup can make less than the box has
    cores: int
    architecture: str  # as `uname -m` gives it
    accelerator: Literal["nvidia"] | None

    def profile(self, wanted: ProfileName | Literal["auto"] = "auto") -> Profile:
        """`wanted` is the office's `profile` setting."""
        name: ProfileName
        if wanted != "auto":
            name, reason = wanted, f"deskbell.yaml says 'profile: {wanted}'"
        elif self.memory_gb < LANGUAGE_MODEL_NEEDS_GB:
            needed = f"a language model needs {LANGUAGE_MODEL_NEEDS_GB} GB"
            name, reason = "small", f"this box has {self}, and {needed}"
        else:
            name, reason = "gpu" if self.accelerator else "standard", f"this box has {self}"
        return Profile(name, reason, self._calls_at_once())

    def _calls_at_once(self) -> int:
        """Only two x86 cores have been measured. The other figures are cautious guesses."""
        if self.architecture == "x86_64" and self.cores >= 2:
            return min(4 + 2 * self.cores, 16)  # Further cores count for less, as one takes in all the sound.
        return 4 if self.cores >= 4 else 2

    def __str__(self) -> str:
        cores = f"{self.cores} {self.architecture} core{'s' * (self.cores != 1)}"
        gpu = "an NVIDIA GPU" if self.accelerator else "no GPU"
        return f"{self.memory_gb:.1f} GB of memory, {cores} and {gpu}"


def detect() -> Hardware:
    """DESKBELL_HARDWARE replaces any of the fields, to check an office or set up for another box."""
    return _described(os.environ.get(VARIABLE) or "{}")


@functools.cache
def _described(description: str) -> Hardware:
    try:
        hardware = replace(_found(), **msgspec.json.decode(description, type=dict))
        return msgspec.convert(vars(hardware), Hardware)
    except (msgspec.DecodeError, TypeError) as error:
        raise BadInputError(f'{VARIABLE} should be JSON such as {{"memory_gb": 4}}: {error}') from error


def _found() -> Hardware:
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return Hardware(
        min([installed, *memory_limits()]) / GB,
        len(os.sched_getaffinity(0)),
        platform.machine(),
        "nvidia" if nvidia.has_driver() else None,
    )


def memory_limits(root: Path = Path("/")) -> Iterator[int]:
    """In bytes, of this process's cgroup and those above it, in either version of cgroups."""
    for membership in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, group = membership.split(":", 2)
        if not controllers:
            mount, names = root / "sys/fs/cgroup", ["memory.max", "memory.high"]
        elif "memory" in controllers.split(","):
            mount, names = root / "sys/fs/cgroup/memory", ["memory.limit_in_bytes"]
        else:
            continue
        own = Path(group.lstrip("/"))
        limits = (_text(mount / folder / name) for folder in (own, *own.parents) for name in names)
        yield from (int(limit) for limit in limits if limit.isdecimal())


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="surrogateescape").strip()
    except OSError:  # A container sees only its own part of the tree, and the root has no limits.
        return ""
