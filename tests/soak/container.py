"""A Debian of our own, booted by systemd-nspawn on a network of its own. Needs root."""

import contextlib
import platform
import shutil
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

from appliance.setup import pjproject, system
from tests.rigs.programs import Program, find

PACKAGES = ("systemd", "dbus", "sudo", *system.PACKAGES)
_ENVIRONMENT = ("env", "-i", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", "LANG=C.UTF-8")


def make_root(root: Path, kept: Path):
    """The same Debian as this machine's, so that its Python and its builds run there."""
    if not kept.exists():
        suite = platform.freedesktop_os_release()["VERSION_CODENAME"]
        unfinished = kept.with_suffix(".partial")
        shutil.rmtree(unfinished, ignore_errors=True)
        kept.parent.mkdir(parents=True, exist_ok=True)
        options = ("--variant=apt", f"--include={','.join(PACKAGES)}")
        subprocess.run(
            [find("mmdebstrap"), *options, suite, unfinished, pjproject.debian_mirror()], check=True
        )
        unfinished.rename(kept)
    subprocess.run(["cp", "--archive", "--reflink=auto", kept, root], check=True)


@dataclass
class Container:
    init: int

    def start(self, script, user="root"):
        shell = ("runuser", "--user", user, "--", "sh", "-ec", f"cd; {script}")
        return subprocess.Popen(
            [find("nsenter"), "--all", f"--target={self.init}", *_ENVIRONMENT, *shell],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def attempt(self, script, user="root"):
        """Its exit status, and all that it printed."""
        with self.start(script, user) as process:
            output = process.communicate()[0]
        return process.returncode, output.strip()

    def run(self, script, user="root"):
        status, output = self.attempt(script, user)
        assert status == 0, f"`{script}` gave {status}:\n{output}"
        return output


@contextlib.contextmanager
def booted(root: Path, network, read_only):
    """`read_only` maps this machine's folders to their places inside."""
    with _control_group() as grouping, (root.parent / "log").open("w") as console:
        nspawn = subprocess.Popen(
            [
                *(*grouping, find("systemd-nspawn"), "--boot", f"--directory={root}", "--register=no"),
                *("--keep-unit",) * bool(grouping),
                *(f"--machine={network.namespace}", "--link-journal=no", "--console=read-only"),
                f"--network-namespace-path=/run/netns/{network.namespace}",
                *(f"--bind-ro={source}:{place}" for source, place in read_only.items()),
            ],
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=console,
        )
        try:
            until = Program(nspawn, root.parent).until
            container = Container(until(lambda: _init_of(nspawn)))
            until(lambda: container.attempt("systemctl is-active multi-user.target")[0] == 0)
            yield container
        finally:
            nspawn.terminate()
            nspawn.wait()


def _init_of(nspawn):
    for child in Path(f"/proc/{nspawn.pid}/task/{nspawn.pid}/children").read_text().split():
        with contextlib.suppress(OSError):
            if Path(f"/proc/{child}/comm").read_text() == "systemd\n":
                return int(child)
    return None


@contextlib.contextmanager
def _control_group():
    """Gives what to put before the command. A machine that runs systemd makes the group by itself."""
    if Path("/run/systemd/system").exists():
        yield ()
        return
    top, name = Path("/sys/fs/cgroup"), f"deskbell-{uuid.uuid4().hex[:8]}"
    groups = [
        tree / name for tree in (top, top / "unified", top / "systemd") if (tree / "cgroup.procs").exists()
    ]
    for group in groups:
        group.mkdir()
    try:
        joining = "".join(f"echo $$ > {group}/cgroup.procs; " for group in groups)
        yield ("sh", "-ec", f'{joining}exec "$@"', "sh")
    finally:
        for group in groups:
            for folder, _, _ in group.walk(top_down=False):
                folder.rmdir()
