"""Boots an x86-64 image in QEMU as its owner would, rings it, and cuts its power.

Needs root, and Debian's qemu-system-x86, ovmf, mtools, fdisk and openssh-client. FILE is left unchanged.
"""

import argparse
import asyncio
import contextlib
import io
import json
import os
import secrets
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from unittest import mock

import httpx2
import pytest

from appliance import paths
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from appliance.telephony.loopback import trunk as loopback
from tests.rigs.namespaces import LOOPBACK
from tests.rigs.programs import find, scratch
from tests.rigs.qemu import LEASED, PATIENCE_S, ROUTER, Disk, office_network, switched_on
from tests.rigs.speech_server import speech_server

FIXED = "192.168.77.20"
DISK_GB = 16
TRUNK_PORT, SPEECH_PORT = 5070, 8000
TRUNK_PASSWORD, PAGE_PASSWORD, WIFI_PASSWORD = (secrets.token_hex(8) for _ in range(3))
SETTINGS = f"""
timezone: America/Denver
country: US
admin: {{listen: "0.0.0.0:8080"}}
sip:
  listen: 0.0.0.0:5060
  trunks:
    main: {{server: "{ROUTER}:{TRUNK_PORT}", username: box, password: "{{{{secrets.trunk}}}}"}}
"""
LENT = f"[{{url: 'http://{ROUTER}:{SPEECH_PORT}', timeout: 60}}, none]"
LENT_ENGINES = f"engines: {{stt: {LENT}, tts: {LENT}, llm: none}}\n"
IDENTITY = "cat /etc/machine-id /etc/ssh/ssh_host_ed25519_key.pub; sha256sum /var/lib/deskbell/authority.pem"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak image", description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `image-build/build x86-64`")
    parser.add_argument(
        "--emulate",
        action="store_true",
        help="do without KVM: slow, with Secure Boot, and the large models outside",
    )
    parser.add_argument("--cpu", default="max", help="QEMU's model of processor (default: %(default)s)")
    parser.add_argument("--memory", type=int, default=8, metavar="GB", help="(default: %(default)s)")
    args = parser.parse_args(argv)
    if not args.file.is_file():
        parser.error(f"{args.file} is not a file")
    try:
        with scratch("image") as folder, office_network() as router, router.entered():
            trial = Trial(args, folder, router)
            with speech_server(ROUTER, SPEECH_PORT, trial.voice):
                trial.run()
    except pytest.skip.Exception as lack:
        sys.exit(f"FAILED: {lack}\n{__doc__.splitlines()[-1]}")
    if trial.failures:
        sys.exit("\n".join(f"FAILED: {failure}" for failure in trial.failures))


class Trial:
    def __init__(self, args, folder, router):
        self.args, self.folder, self.router = args, folder, router
        self.address, self.failures = LEASED, []
        self.is_emulated = args.emulate or not os.access("/dev/kvm", os.W_OK)
        self.office = zipped_office(SETTINGS + LENT_ENGINES * self.is_emulated)
        self.voice = Voice(installed_path(default_for("tts")))
        LOOPBACK.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key")

    def run(self):
        self.flash()
        one_box = self.out_of_the_box()
        self.flash()
        another = self.with_everything_on_the_drive()
        self.check("two boxes share no id, SSH key or certificate", not set(one_box) & set(another))
        self.after_a_power_cut(another)

    def out_of_the_box(self):
        with self.boot("with nothing on the drive") as pc:
            code = pc.shows(rf"https://{LEASED}:8080 and enter the one-time code (\S+)")[1]
            self.check(
                "the console shows the address and a code", "https://deskbell.local:8080" in pc.console
            )
            self.check("the code opens the page", self.post("welcome", code=code, again=PAGE_PASSWORD))
            self.check("without a key, SSH is closed", "Connection refused" in self.try_ssh("true").stderr)
        self.disk.put("id_ed25519.pub", (self.folder / "key.pub").read_bytes())
        with self.boot("with a key added") as pc:
            pc.shows("The web page is at")
            self.check("the password outlasts a power cut", self.post("sign-in"))
            hashes = self.ssh("cut -d: -f2 /etc/shadow").split()
            self.check("no account has a password", all(each[0] in "!*" for each in hashes), hashes)
            size = int(self.ssh("findmnt --bytes --noheadings --output SIZE /")) / 2**30
            self.check("the file system has grown", size > DISK_GB - 2, f"{size:.1f} GB")
            self.check_the_system()
            return self.ssh(IDENTITY).splitlines()

    def with_everything_on_the_drive(self):
        network = f"address: {FIXED}/24\r\ngateway: {ROUTER}\r\n# wifi password: {WIFI_PASSWORD}"
        self.disk.put("network.txt.txt", network.encode("utf-16"))
        self.disk.put("._network.txt", b"\0\5\26\7")
        self.disk.put("authorized_keys.txt", (self.folder / "key.pub").read_text().encode("utf-8-sig"))
        self.disk.put("password.txt", PAGE_PASSWORD.encode())
        self.disk.put("My office.zip", self.office)
        self.address = FIXED
        with self.boot("a second box, and cutting its first boot short") as pc:
            untouched = self.disk.drive_as_sectors(1)
            pc.until(lambda: self.disk.drive_as_sectors(1) != untouched)  # mounting marks the first sector
        with self.boot("it again") as pc:
            pc.shows(f"The web page is at .*https://{FIXED}:8080")
            self.check("the drive's password opens the page, at the fixed address", self.post("sign-in"))
            self.check("the clock is in the office's zone", self.ssh("date +%Z").startswith("M"))
            identity = self.ssh(IDENTITY).splitlines()
            asyncio.run(self.ring(1))
        sectors = self.disk.drive_as_sectors()
        secret = (TRUNK_PASSWORD, PAGE_PASSWORD, WIFI_PASSWORD)
        left = [
            each for each in secret for coding in ("utf-8", "utf-16-le") if each.encode(coding) in sectors
        ]
        self.check("no secret is in any sector of the drive", not left, left)
        return identity

    def after_a_power_cut(self, identity):
        self.disk.put("network.txt.txt", b"adress: 192.168.77.21/24")
        self.disk.put("newer.zip", self.office)
        with self.boot("after a power cut, with a mistake and a new office") as pc:
            pc.shows(f"The web page is at .*https://{FIXED}:8080")
            self.check("the console tells of the mistake", "did you mean 'address'" in pc.console)
            self.check("the box is still itself", self.ssh(IDENTITY).splitlines() == identity)
            old = self.ssh("cat /var/lib/deskbell/office.replaced-*/secrets.yaml")
            self.check("the old office is kept", TRUNK_PASSWORD in old)
            self.check(
                "the file system was checked", "deskbell-root" in self.ssh("journalctl -b -t systemd-fsck")
            )
            self.check("the journal has earlier boots", self.ssh("journalctl --quiet --boot=-1 --lines=1"))
            asyncio.run(self.ring(2))
            self.check_the_system()
        self.check("report.txt tells of the mistake", "did you mean" in self.disk.get("report.txt"))

    def check_the_system(self):
        state = self.try_ssh("systemctl is-system-running --wait || systemctl --failed").stdout.strip()
        self.check("no unit has failed", state == "running", state)
        self.check("the watchdog is armed", self.ssh("cat /sys/class/watchdog/watchdog0/state") == "active")
        units = "systemd-timesyncd apt-daily-upgrade.timer deskbell-backup.timer"
        states = self.try_ssh(f"systemctl is-active {units}").stdout.split()
        self.check("the clock, updates and backups are seen to", states == ["active"] * 3, states)
        self.check("no FAT partition stays mounted", "vfat" not in self.ssh("sleep 15; cat /proc/mounts"))

    async def ring(self, calls_on_record):
        question = self.voice.speak("Hello, could you tell me where your office is?")
        with mock.patch.object(loopback, "HOST", ROUTER):
            async with loopback.LoopbackTrunk(TRUNK_PASSWORD, TRUNK_PORT) as trunk:
                await asyncio.wait_for(trunk.registered(), PATIENCE_S)
                call = await trunk.ring()
                self.check("a caller is greeted", await call.hear_reply(60) is not None)
                if not self.is_emulated:  # where even the voice detector falls behind the line
                    await call.say(question)
                    self.check("and gets a reply", await call.hear_reply(60) is not None)
                await call.hang_up()
        listing = "until deskbell status | grep -q 'progress: 0'; do sleep 1; done; deskbell calls --json"
        calls = [json.loads(line)["transcript"] for line in self.ssh(listing).splitlines()]
        words = "How can I help?" if self.is_emulated else "opposite the library"
        told = [words in json.dumps(call) for call in calls]
        self.check(f"each caller so far is on record with '{words}'", told == [True] * calls_on_record, calls)

    def flash(self):
        self.disk = Disk(self.args.file, self.folder / "disk", DISK_GB)
        (self.folder / "known_hosts").unlink(missing_ok=True)

    @contextlib.contextmanager
    def boot(self, how):
        print(f"Booting {how}", flush=True)
        began = time.monotonic()
        hardware = {"emulated": self.is_emulated, "cpu": self.args.cpu, "memory_gb": self.args.memory}
        with switched_on(self.disk, self.router, **hardware) as pc:
            yield pc
        print(f"  Power cut after {time.monotonic() - began:.0f} s", flush=True)

    def check(self, promise, is_kept, found=None):
        print(f"  {'ok' if is_kept else 'FAILED'}: {promise}", flush=True)
        if not is_kept:
            self.failures.append(promise if found is None else f"{promise}; found {found}")

    def post(self, page, **form):
        """Whether it signs the owner in. The box's certificate is its own."""
        url = f"https://{self.address}:8080/{page}"
        with httpx2.Client(verify=False, trust_env=False, timeout=60) as browser:
            return bool(browser.post(url, data=form | {"password": PAGE_PASSWORD}).cookies)

    def try_ssh(self, command):
        options = (
            "BatchMode=yes",
            "StrictHostKeyChecking=accept-new",
            f"UserKnownHostsFile={self.folder}/known_hosts",
        )
        ssh = [find("ssh"), "-F", "none", "-i", self.folder / "key", *(f"-o{each}" for each in options)]
        return subprocess.run(
            [*ssh, f"root@{self.address}", command], capture_output=True, text=True, timeout=PATIENCE_S
        )

    def ssh(self, command):
        done = self.try_ssh(command)
        assert done.returncode == 0, f"{command}: {done.stderr}"
        return done.stdout.strip()


def zipped_office(settings):
    """Not compressed, so that its secret would be found if it were left behind."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in paths.STARTER_OFFICE.glob("*/*"):
            archive.write(path, f"My office/{path.relative_to(paths.STARTER_OFFICE)}")
        archive.writestr("My office/deskbell.yaml.txt", settings.encode("utf-16"))
        archive.writestr("My office/secrets.yaml", f'trunk: "{TRUNK_PASSWORD}"\r\n')
    return content.getvalue()
