"""Installs the programs that the tests talk to. Run by scripts/test; starts no service."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from appliance import paths
from appliance.errors import DeskbellError
from appliance.setup import pjproject, system
from appliance.setup.workshop import open_workshop

PACKAGES = (
    *("baresip-core", "kamailio", "kamailio-tls-modules", "sip-tester"),
    *("dnsmasq-base", "iproute2", "nftables"),
    *("libasound2-plugins", "pulseaudio", "pulseaudio-utils"),
    "chromium",
    *("libfaketime", "systemd"),
    *("debian-archive-keyring", "mmdebstrap"),
)
# Debian 12 has no Asterisk, so Debian 11's is unpacked, with its libraries, into a folder.
ASTERISK_SUITE = "bullseye"
ASTERISK_PACKAGES = ("asterisk", "asterisk-voicemail", "asterisk-core-sounds-en-wav")
ASTERISK_ROOT = paths.cache_dir() / "rigs" / f"asterisk-{ASTERISK_SUITE}"
DEBIAN_ARCHIVE = "http://archive.debian.org/debian/"  # where a release goes when mirrors drop it
SERVICE_POLICY = Path("/usr/sbin/policy-rc.d")


def install():
    if not system.has_apt() or os.geteuid() != 0:
        if not ASTERISK_ROOT.exists():
            report("The test programs need apt and root to install. Tests that lack one will be skipped.")
        return
    if system.missing(PACKAGES) or not ASTERISK_ROOT.exists():
        with open_workshop("rigs", report) as shop:
            if packages := system.missing(PACKAGES):
                install_packages(shop, packages)
            if not ASTERISK_ROOT.exists():
                unpack_asterisk(shop)


def install_packages(shop, packages):
    report(f"Installing for the tests: {' '.join(packages)}")
    with services_forbidden():
        system.install(shop, packages)
    if "kamailio" in packages:  # or it would take port 5060 at the next boot
        shop.run("update-rc.d", "kamailio", "disable")


@contextmanager
def services_forbidden():
    """Debian starts a server as it is installed, unless this file says no. A machine's own file stands."""
    if SERVICE_POLICY.exists():
        yield
        return
    SERVICE_POLICY.write_text("#!/bin/sh\nexit 101\n")
    try:
        SERVICE_POLICY.chmod(0o755)
        yield
    finally:
        SERVICE_POLICY.unlink()


def unpack_asterisk(shop):
    report(f"Unpacking Asterisk into {ASTERISK_ROOT}")
    root = shop.folder / "root"
    options = ["--variant=extract", "--skip=chroot/mount", f"--keyring={pjproject.KEYRING}"]
    options.append(f"--include={','.join(ASTERISK_PACKAGES)}")
    shop.run("mmdebstrap", *options, ASTERISK_SUITE, root, mirror_with(ASTERISK_SUITE, shop.folder))
    ASTERISK_ROOT.parent.mkdir(exist_ok=True)
    root.rename(ASTERISK_ROOT)


def mirror_with(suite, scratch):
    mirror = pjproject.debian_mirror()
    probe = [
        "/usr/lib/apt/apt-helper",
        "download-file",
        f"{mirror}dists/{suite}/Release",
        scratch / "Release",
    ]
    return mirror if subprocess.run(probe, capture_output=True).returncode == 0 else DEBIAN_ARCHIVE


def report(message):
    print(message, file=sys.stderr)


if __name__ == "__main__":
    try:
        install()
    except DeskbellError as error:
        sys.exit(str(error))
