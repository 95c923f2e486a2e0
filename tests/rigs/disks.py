"""Disks of a test's own, which can fill, turn read-only or lose power. Needs root.

They are mounted in a private namespace, which only the calling thread and what it then starts can see.
"""

import contextlib
import fcntl
import os
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.rigs.programs import find, unavailable

_EXT4_IOC_SHUTDOWN = 0x8004587D
_WITHOUT_FLUSHING = struct.pack("I", 2)  # EXT4_GOING_FLAGS_NOLOGFLUSH
# Left to itself, ext4 covers up for a program that forgets to sync: at a rename, and every five seconds.
_UNFORGIVING = "loop,noauto_da_alloc,commit=600,errors=remount-ro"


def _run(program, *arguments):
    result = subprocess.run([find(program), *map(str, arguments)], text=True, capture_output=True)
    assert result.returncode == 0, result.stderr


@dataclass
class Disk:
    image: Path
    folder: Path

    def mount(self):
        _run("mount", "-o", _UNFORGIVING, self.image, self.folder)

    def fill(self, leaving=0):
        """To the last block, or to so many bytes."""
        size, stride = 0, 1 << 30
        with (self.folder / "filler").open("wb") as filler:
            while stride >= 1024:
                try:
                    os.posix_fallocate(filler.fileno(), size, stride)
                    size += stride
                except OSError:
                    stride //= 2
            filler.truncate(filler.seek(0, os.SEEK_END) - leaving)

    def make_read_only(self):
        """As after a reboot, so nothing may have a file open for writing."""
        _run("mount", "-o", "remount,ro", self.folder)

    def break_down(self):
        """As ext4 does when it finds a fault: read-only at once, under whoever is writing."""
        device = self.folder.stat().st_dev
        name = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}").resolve().name
        Path("/sys/fs/ext4", name, "trigger_fs_error").write_text("a test")

    def mend(self):
        _run("mount", "-o", "remount,rw", self.folder)
        (self.folder / "filler").unlink(missing_ok=True)

    def cut_power(self):
        """From this instant nothing reaches the image. What was only in the page cache is gone."""
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.ioctl(descriptor, _EXT4_IOC_SHUTDOWN, _WITHOUT_FLUSHING)
        finally:
            os.close(descriptor)

    def boot(self):
        _run("umount", self.folder)
        self.mount()


@contextlib.contextmanager
def disk(within, megabytes=64):
    """An empty ext4 file system in a sparse file."""
    made = Disk(within / "disk.img", within / "disk")
    made.folder.mkdir()
    with made.image.open("wb") as image:
        image.truncate(megabytes << 20)
    with _own_mounts():
        _run("mkfs.ext4", "-q", "-m", 0, "-b", 4096, made.image)
        made.mount()
        try:
            yield made
        finally:
            _run("umount", "--lazy", made.folder)
            made.image.unlink()


@contextlib.contextmanager
def _own_mounts():
    if os.geteuid():
        unavailable("A disk of the test's own needs root.")
    if not Path("/dev/loop-control").exists():  # which no package would mend
        pytest.skip("This kernel or container has no loop devices.")
    here = Path.cwd()
    with Path("/proc/thread-self/ns/mnt").open() as home:
        os.unshare(os.CLONE_NEWNS)
        try:
            _run("mount", "--make-rprivate", "/")
            yield
        finally:
            os.unshare(os.CLONE_FS)  # The threads that were started meanwhile share it, which setns refuses.
            os.setns(home, os.CLONE_NEWNS)
            os.chdir(here)
