"""Installs deskbell under a real systemd, in a container, then rings, reloads, freezes and upgrades it.

The owner has a clone, a Python and a cache in a home that nobody else can enter, and no network.
"""

import argparse
import asyncio
import inspect
import json
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import traceback
from pathlib import Path

import dns.message
import httpx2

from appliance import paths
from appliance.telephony.loopback import LoopbackTrunk
from tests.rigs.namespaces import cable, namespace
from tests.soak.container import booted, make_root

PASSWORD = "a-secret-password"
HOME = "/home/owner"
BOX, NEIGHBOUR = "192.168.77.2", "192.168.77.3"
PATIENCE_S = 300

SETTINGS = """\
timezone: UTC
country: US
engines: {llm: none}
admin: {listen: "0.0.0.0:443"}
sip:
  listen: 127.0.0.1:5060
  trunks:
    main: {server: "SERVER", username: box, password: "{{secrets.trunk_password}}"}
"""
HOOK = """\
timeouts: {inactivity: 600}  # the caller waits in silence while an upgrade is made ready
hooks: {on_call_end: note_it}
tools:
  note_it: {description: Note the call., steps: [run: note.sh]}
"""
# It fails, so that the outbox has something to say about the call.
NOTE_SH = (
    "#!/bin/sh\ncat > $(mktemp) && ! ls /home && ! touch /opt/x && touch /var/lib/deskbell/noted\nexit 1"
)
# What scripts/run would make with a network, from this machine's packages.
MAKE_VENV = f"""
    ~/python/bin/python3 -m venv --without-pip clone/.venv
    printf '%s\\n' {HOME}/clone {HOME}/site > $(echo clone/.venv/lib/*/site-packages)/soak.pth
    echo '#!{HOME}/clone/.venv/bin/python' > clone/.venv/bin/deskbell
    echo 'import sys, appliance.cli.main as cli; sys.exit(cli.main())' >> clone/.venv/bin/deskbell
    chmod +x clone/.venv/bin/deskbell
"""
STAMP = "bash -c 'source clone/scripts/environment.sh; fingerprint > $venv/run.stamp'"


class Box:
    def __init__(self, container, trunk, neighbour):
        self.container, self.trunk, self.neighbour = container, trunk, neighbour

    async def root(self, script):
        return await asyncio.to_thread(self.container.run, script)

    async def owner(self, script):
        return await asyncio.to_thread(self.container.run, script, "owner")

    async def refused(self, script):
        status, output = await asyncio.to_thread(self.container.attempt, script, "owner")
        assert status, f"`{script}` succeeded:\n{output}"
        return output

    async def until(self, script):
        async with asyncio.timeout(PATIENCE_S):
            while (await asyncio.to_thread(self.container.attempt, script))[0]:
                await asyncio.sleep(0.5)

    async def ring(self):
        await self.until("deskbell status --json | grep -q '\"registered\": true'")
        call = await self.trunk.ring()
        assert await call.hear_reply() is not None, "the caller heard no greeting"
        return call

    async def answers(self):
        await (await self.ring()).hang_up()

    async def records(self):
        return [json.loads(line) for line in (await self.owner("sudo deskbell calls --json")).splitlines()]

    async def service(self, name):
        return await self.root(f"systemctl show --value --property={name} deskbell")

    async def lets_the_call_finish(self, script):
        call = await self.ring()
        command = asyncio.create_task(self.owner(script))
        await self.until("systemctl show --property=SubState deskbell | grep -q stop")
        await call.press("#")
        await asyncio.sleep(3)
        assert not call.ended.is_set() and not command.done(), "the call was cut off"
        await call.hang_up()
        await command
        assert (await self.records())[0]["outcome"] == "caller_hung_up"


class Steps(Box):
    """In order. Each leaves the box as the next one needs it."""

    async def install_takes_over_what_was_run_by_hand(self):
        settings = SETTINGS.replace("SERVER", self.trunk.server)
        await self.owner(f"""{MAKE_VENV} {STAMP}
            clone/scripts/run init office
            echo '{settings}' > office/deskbell.yaml
            echo '{HOOK}' | sed -i -e '/^tools:/{{r /dev/stdin' -e 'd}}' office/agents/reception.yaml
            mkdir office/scripts; echo '{NOTE_SH}' > office/scripts/note.sh; chmod +x office/scripts/note.sh
            echo 'trunk_password: {PASSWORD}' > office/secrets.yaml
            clone/scripts/run token --data data 'By hand'""")
        assert "needs root. Run: sudo /" in await self.refused("clone/.venv/bin/deskbell install")
        said = await self.owner("clone/scripts/run install --config office --data data")
        assert re.search("Open https://deskbell.local.* and enter the one-time code", said), said
        assert "Downloading" not in said and "Building" not in said, said
        assert await self.root("grep -rl 'By hand' /var/lib/deskbell")
        assert not await self.root(f"find {HOME}/clone {HOME}/data {HOME}/office ! -user owner")
        assert not await self.root("find /opt/deskbell ! -type l \\( ! -user root -o -perm /022 \\)")

    async def the_page_is_announced_and_served_on_a_low_port(self):
        with self.neighbour.entered(), socket.socket(type=socket.SOCK_DGRAM) as asker:
            asker.settimeout(30)
            asker.sendto(dns.message.make_query("deskbell.local", "A").to_wire(), ("224.0.0.251", 5353))
            assert socket.inet_aton(BOX) in asker.recv(1500)
        assert httpx2.get("http://127.0.0.1:443/healthz", trust_env=False, timeout=30).text.strip() == "up"
        assert not await self.root("journalctl -q -u deskbell -p warning")

    async def a_call_runs_its_program_and_has_its_own_log(self):
        await self.answers()
        await self.answers()
        of_the_call = f"journalctl -u deskbell -o cat CALL_ID={(await self.records())[1]['id']}"
        await self.until("test -f /var/lib/deskbell/noted")
        await self.until(f"{of_the_call} | grep -q 'Job.*note.sh exited'")
        assert (await self.root(of_the_call)).count("Call ended") == 1

    async def reload_takes_a_good_office_and_refuses_a_bad_one(self):
        before, file = await self.service("MainPID"), "/var/lib/deskbell/office/deskbell.yaml"
        await self.owner(f"sudo sed -i '$ a max_calls: 3' {file}; sudo systemctl reload deskbell")
        assert json.loads(await self.owner("sudo deskbell status --json"))["max_calls"] == 3
        await self.refused(
            f"sudo sed -i 's/max_calls: 3/max_cals: 3/' {file}; sudo systemctl reload deskbell"
        )
        await self.answers()
        await self.owner(f"sudo sed -i /max_cals/d {file}; sudo systemctl reload deskbell")
        assert await self.service("MainPID") == before

    async def files_added_with_sudo_become_the_boxes(self):
        await self.owner("""mkdir notes; echo 'We sell hinges.' > notes/hinges.md; chmod -R go= notes
            sudo cp -r notes /var/lib/deskbell/office/knowledge""")
        await self.until('test -z "$(find /var/lib/deskbell ! -user deskbell)"')

    async def the_command_takes_files_anywhere(self):
        assert "needs root" in await self.refused("deskbell status")
        await self.owner("""sudo deskbell backup /root/box.tar.gz; sudo deskbell backup box.tar.gz
            sudo deskbell init new/office; sudo deskbell check --config new/office
            deskbell check --config new/office""")
        assert not await self.root(f"find {HOME}/box.tar.gz {HOME}/new ! -user owner")
        before = await self.records()
        await self.answers()
        await self.owner("sudo deskbell restore box.tar.gz")
        assert await self.records() == before
        assert not await self.root("find /var/lib/deskbell ! -user deskbell")
        await self.answers()

    async def the_nightly_backup_runs_and_can_go_elsewhere(self):
        await self.root("systemctl is-active deskbell-backup.timer; systemctl start deskbell-backup")
        assert await self.root("ls /var/backups/deskbell")
        before = await self.service("MainPID")
        await self.owner("sudo deskbell install --backups '/mnt/usb 100%'")
        assert await self.root("systemctl start deskbell-backup; ls '/mnt/usb 100%'")
        assert await self.service("MainPID") == before

    async def a_stop_lets_the_call_finish(self):
        await self.lets_the_call_finish("sudo systemctl stop deskbell")
        assert await self.service("Result") == "success"
        await self.root("systemctl start deskbell")

    async def the_watchdog_replaces_a_frozen_daemon(self):
        frozen = await self.service("MainPID")
        await self.root(f"kill -STOP {frozen}")
        await self.until("journalctl -u deskbell | grep -q 'Watchdog timeout'")
        await self.answers()
        assert await self.service("MainPID") != frozen

    async def an_upgrade_that_fails_leaves_the_old_version(self):
        old, before = await self.root("readlink /opt/deskbell/current"), await self.records()
        # The worst kind: it migrates the database, and only then gives up.
        await self.owner("""cp clone/appliance/cli/run.py run.py
            echo 'CREATE TABLE of_the_future (x)' > clone/appliance/store/migrations/999_future.sql
            echo 'from appliance.store import database
def run(args): database.connect(args.data); exit("A bad release")' > clone/appliance/cli/run.py""")
        said = await self.refused("clone/scripts/run install")
        await self.owner("mv run.py clone/appliance/cli; rm clone/appliance/store/migrations/999_future.sql")
        assert "A bad release" in said and "the version from before is back" in said, said
        assert await self.root("cd /opt/deskbell; echo releases/*") == old
        assert await self.records() == before
        await self.answers()

    async def an_upgrade_lets_the_call_finish_and_keeps_the_data(self):
        old, before = await self.root("readlink /opt/deskbell/current"), await self.records()
        await self.lets_the_call_finish("sudo clone/.venv/bin/deskbell install")
        assert await self.root("cd /opt/deskbell; echo releases/*") != old
        assert (await self.records())[1:] == before
        await self.answers()

    async def the_language_model_runs_in_the_sandbox(self):
        await self.root(
            "sed -i /^engines/d /var/lib/deskbell/office/deskbell.yaml; systemctl restart deskbell"
        )
        await self.until("journalctl -u deskbell | grep -q 'instruct runs on'")

    async def uninstall_keeps_the_data_until_purged(self):
        await self.owner("sudo deskbell uninstall")
        assert not await self.root("find /opt /usr/local /etc/systemd/system/*.wants -name 'deskbell*'")
        await self.root("test -f /var/lib/deskbell/deskbell.db -a -f /var/lib/deskbell/office/secrets.yaml")
        await self.owner("clone/scripts/run uninstall --purge")
        assert not await self.root("find /etc /var/lib /var/backups /var/cache -name 'deskbell*'")
        await self.refused("id deskbell")
        assert await self.root("ls '/mnt/usb 100%'")

    async def a_pip_install_with_no_start_makes_nothing_of_one_box(self):
        await self.owner(f"""python/bin/python3 -m venv --without-pip env
            echo {HOME}/site > $(echo env/lib/*/site-packages)/soak.pth
            env/bin/python -m pip install --no-index --no-deps --no-build-isolation --ignore-installed ./clone
            rm -r clone; sudo env/bin/deskbell install --no-start; rm -r env; sudo deskbell check""")
        await self.root("systemctl is-enabled deskbell.service deskbell-backup.timer")
        assert await self.service("ActiveState") == "inactive"
        assert not await self.root("ls -A /var/lib/deskbell")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak installed", description=__doc__)
    parser.add_argument("--source", type=Path, default=paths.BUNDLED, help="the checkout to install")
    parser.add_argument("--wait", action="store_true", help="after a failure, leave the container running")
    args = parser.parse_args(argv)
    with (
        tempfile.TemporaryDirectory(prefix="deskbell-installed-") as scratch,
        namespace() as network,
        namespace() as neighbour,
    ):
        cable("lan", network, BOX, neighbour, NEIGHBOUR)
        neighbour.run("ip", "route", "add", "default", "dev", "lan")
        make_root(root := Path(scratch, "root"), kept=paths.cache_dir() / "rigs" / "debian")
        _add_the_owner(root, args.source)
        lent = {
            Path(sys.base_prefix).resolve(): f"{HOME}/python",
            sysconfig.get_path("purelib"): f"{HOME}/site",
            paths.cache_dir(): f"{HOME}/.cache/deskbell",
        }
        with booted(root, network, lent) as container, network.entered():
            if not asyncio.run(_try_all(container, neighbour)):
                print(container.run("journalctl --lines=60"), flush=True)
                if args.wait:
                    input(f"Enter it with `nsenter --all --target={container.init}`. Enter here ends it.")
                sys.exit(1)


def _add_the_owner(root, source):
    home = root / HOME.lstrip("/")
    shutil.copytree(
        source, home / "clone", ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__")
    )
    (root / "etc/sudoers.d/owner").write_text("Defaults !fqdn\nowner ALL=(ALL) NOPASSWD: ALL\n")
    script = f"useradd --shell /bin/sh owner; chown -R owner: {HOME}; chmod 700 {HOME}"
    subprocess.run(["chroot", root, "sh", "-ec", script], check=True)


async def _try_all(container, neighbour):
    async with LoopbackTrunk(PASSWORD) as trunk:
        for step in filter(inspect.iscoroutinefunction, vars(Steps).values()):
            name, began = step.__name__.replace("_", " "), time.monotonic()
            try:
                await step(Steps(container, trunk, neighbour))
            except Exception:
                print(f"FAILED {name}\n{traceback.format_exc()}")
                return False
            print(f"ok     {name} ({time.monotonic() - began:.0f} s)", flush=True)
    return True
