"""Several hosts on one machine. Every rig takes one as `host=`; the default is LOOPBACK.

    with behind_nat() as net, asterisk(..., host=net.outside) as provider:
        with net.inside.entered():
            ...  # processes started and sockets opened here are in the office, behind the router

The machine's own interfaces, routes and firewall are never touched. Needs root.
"""

import contextlib
import os
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

from tests.rigs.programs import find, unavailable


@dataclass(frozen=True)
class Host:
    address: str
    namespace: str | None = None

    @contextlib.contextmanager
    def entered(self):
        """Moves this thread to the host. What it starts or opens meanwhile stays there."""
        if self.namespace is None:
            yield
            return
        with (
            Path("/proc/thread-self/ns/net").open() as home,
            Path("/run/netns", self.namespace).open() as away,
        ):
            os.setns(away, os.CLONE_NEWNET)
            try:
                yield
            finally:
                os.setns(home, os.CLONE_NEWNET)

    def run(self, program, *args, stdin=None):
        """Runs a command there, such as ip or nft, and returns what it printed."""
        with self.entered():
            result = subprocess.run([find(program), *args], input=stdin, text=True, capture_output=True)
        assert result.returncode == 0, result.stderr
        return result.stdout


LOOPBACK = Host("127.0.0.1")


@contextlib.contextmanager
def namespace(address="127.0.0.1"):
    """A host with only its own loopback, until it is given a `cable`."""
    host = Host(address, f"deskbell-{uuid.uuid4().hex[:8]}")
    made = subprocess.run([find("ip"), "netns", "add", host.namespace], text=True, capture_output=True)
    if made.returncode:
        unavailable(f"Network namespaces need root: {made.stderr.strip()}")
    try:
        host.run("ip", "link", "set", "lo", "up")
        yield host
    finally:
        LOOPBACK.run("ip", "netns", "delete", host.namespace)


def cable(name, one, its_address, other, other_address):
    """Joins two hosts on a /24. The interface has this name at both ends."""
    one.run("ip", "link", "add", name, "type", "veth", "peer", "name", name, "netns", other.namespace)
    for host, address in ((one, its_address), (other, other_address)):
        host.run("ip", "address", "add", f"{address}/24", "dev", name)
        host.run("ip", "link", "set", name, "up")


def renumber(host, interface, address, gateway=None):
    """As a new DHCP lease does: the old address goes, with its routes, and another comes."""
    host.run("ip", "address", "flush", "dev", interface)
    host.run("ip", "address", "add", f"{address}/24", "dev", interface)
    if gateway:
        host.run("ip", "route", "add", "default", "via", gateway)


@dataclass(frozen=True)
class Network:
    inside: Host  # the office, on the interface "lan"
    router: Host  # its address is the office's public one
    outside: Host  # the provider, on "wan", with no route to the office's private address


@contextlib.contextmanager
def behind_nat(random_ports=True):
    """An office behind a router that lets in only replies, and by default changes every port."""
    with (
        namespace("192.168.77.2") as inside,
        namespace("198.51.100.1") as router,
        namespace("198.51.100.2") as outside,
    ):
        cable("lan", inside, inside.address, router, "192.168.77.1")
        cable("wan", outside, outside.address, router, router.address)
        inside.run("ip", "route", "add", "default", "via", "192.168.77.1")
        with router.entered():
            Path("/proc/sys/net/ipv4/ip_forward").write_text("1")
        rules = f"""
            table ip router {{
                chain leaving {{
                    type nat hook postrouting priority srcnat
                    oifname wan masquerade {"random" * random_ports}
                }}
                chain unasked {{
                    type filter hook input priority filter
                    iifname wan drop
                }}
            }}
        """
        router.run("nft", "-f", "-", stdin=rules)
        yield Network(inside, router, outside)
