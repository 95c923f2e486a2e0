"""A PC that boots an image, on a cable to a router with DHCP. Neither can reach anything else."""

import base64
import contextlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.rigs.namespaces import LOOPBACK, namespace
from tests.rigs.programs import find, running, scratch

ROUTER, LEASED = "192.168.77.1", "192.168.77.50"
FIRMWARE = Path("/usr/share/OVMF")
PATIENCE_S = 1800  # emulation is slow
# Emulated, checking the large models and their checksums would outlast the units' time limits.
DROP_INS = {
    "deskbell-setup.service": "[Unit]\nConditionVirtualization=!qemu\n",
    "deskbell.service": "[Service]\nExecStartPre=\nTimeoutStartSec=30min\n",
}


@contextlib.contextmanager
def office_network():
    with namespace(ROUTER) as router, scratch("dnsmasq") as folder:
        router.run("ip", "tuntap", "add", "lan", "mode", "tap")
        router.run("ip", "address", "add", f"{ROUTER}/24", "dev", "lan")
        router.run("ip", "link", "set", "lan", "up")
        dhcp = [find("dnsmasq"), "--no-daemon", "--conf-file=/dev/null", "--port=0", "--leasefile-ro"]
        with running([*dhcp, "--no-ping", f"--dhcp-range={LEASED},{LEASED}"], folder, router):
            yield router


class Disk:
    """A copy of the image, as if flashed to a larger disk."""

    def __init__(self, image, path, gigabytes):
        self.path = path
        LOOPBACK.run("cp", "--sparse=always", "--reflink=auto", image, path)
        os.truncate(path, gigabytes << 30)
        table = json.loads(LOOPBACK.run("sfdisk", "--json", image))["partitiontable"]
        self.drive = next(each for each in table["partitions"] if each["name"] == "DESKBELL")

    def put(self, name, content):
        """On the DESKBELL drive."""
        self._mtools("mcopy", "-o", "-", f"::{name}", content=content)

    def get(self, name):
        return self._mtools("mtype", f"::{name}").decode()

    def drive_as_sectors(self, count=None):
        with self.path.open("rb") as disk:
            disk.seek(self.drive["start"] * 512)
            return disk.read((count or self.drive["size"]) * 512)

    def _mtools(self, program, *words, content=None):
        command = [find(program), "-i", f"{self.path}@@{self.drive['start'] * 512}", *words]
        return subprocess.run(command, input=content, stdout=subprocess.PIPE, check=True).stdout


class Pc:
    def __init__(self, qemu):
        self._qemu = qemu

    @property
    def console(self):
        return re.sub(r"\x1b\[[0-9;?=!]*[a-zA-Z]|\r", "", self._qemu.log)

    def until(self, condition):
        return self._qemu.until(condition, PATIENCE_S)

    def shows(self, pattern):
        return self.until(lambda: re.search(pattern, self.console))


@contextlib.contextmanager
def switched_on(disk, router, *, emulated, cpu, memory_gb):
    """Leaving the block cuts the power. Secure Boot is on when emulated: it needs SMM, which KVM may lack."""
    flavour = "4M.ms" if emulated else "4M"
    with scratch("qemu") as folder:
        shutil.copy(FIRMWARE / f"OVMF_VARS_{flavour}.fd", folder / "settings")
        command = [
            *(find("qemu-system-x86_64"), "-nodefaults", "-display", "none", "-serial", "stdio"),
            *("-machine", "q35", "-accel", "tcg" if emulated else "kvm", "-cpu", cpu),
            *("-smp", "2", "-m", f"{memory_gb}G", "-device", "i6300esb"),
            *("-drive", f"if=pflash,format=raw,readonly=on,file={FIRMWARE / f'OVMF_CODE_{flavour}.fd'}"),
            *("-drive", "if=pflash,format=raw,file=settings"),
            *("-drive", f"if=virtio,format=raw,file={disk.path}"),
            *("-netdev", "tap,id=lan,ifname=lan,script=no", "-device", "virtio-net,netdev=lan,romfile="),
        ]
        for unit, text in DROP_INS.items() if emulated else ():
            credential = f"systemd.unit-dropin.{unit}={base64.b64encode(text.encode()).decode()}"
            command += ["-smbios", f"type=11,value=io.systemd.credential.binary:{credential}"]
        with running(command, folder, router) as qemu:
            yield Pc(qemu)
