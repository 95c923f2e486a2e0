"""The files in systemd/, as systemd itself judges them."""

import configparser
import re
import shutil
import subprocess

import pytest

from appliance import paths
from appliance.cli.main import build_parser
from appliance.daemon import draining
from appliance.setup.service import backups, layout
from tests.rigs.programs import find

FOLDER = paths.BUNDLED / "systemd"
UNITS = sorted(FOLDER.glob("deskbell*"))


def analyze(*arguments):
    done = subprocess.run([find("systemd-analyze"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def service(name):
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read(FOLDER / name)
    return unit["Service"]


@pytest.mark.parametrize("name", ["deskbell.service", "deskbell-backup.service"])
def test_the_sandbox_scores_two_and_a_half_or_lower(name):
    report = analyze("security", "--offline=true", FOLDER / name)
    assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 2.5


def test_systemd_finds_no_fault_in_the_units_or_in_a_backup_folders_drop_in(tmp_path):
    for unit in UNITS:  # it wants each command to exist
        (tmp_path / unit.name).write_text(unit.read_text().replace(str(layout.COMMAND), shutil.which("true")))
    (drop_ins := tmp_path / backups.DROP_IN.parent.name).mkdir()
    (drop_ins / backups.DROP_IN.name).write_text(backups.drop_in_for(layout.BACKUPS / "50% of $a disk"))
    said = analyze("verify", *(tmp_path / unit.name for unit in UNITS))
    assert "deskbell" not in said


def test_a_stop_outlasts_the_calls_that_it_waits_for():
    unit = service("deskbell.service")
    assert (unit["KillSignal"], unit["KillMode"]) == ("SIGQUIT", "mixed")
    assert int(unit["TimeoutStopSec"].removesuffix("min")) * 60 > draining.LONGEST_DRAIN_S


@pytest.mark.parametrize(
    ("name", "key", "command"),
    [
        ("deskbell.service", "ExecStart", "run"),
        ("deskbell.service", "ExecReload", "reload"),
        ("deskbell-backup.service", "ExecStart", "backup"),
    ],
)
def test_the_units_run_commands_that_exist(name, key, command):
    program, *arguments = service(name)[key].split()
    assert program == str(layout.COMMAND)
    assert build_parser().parse_args(arguments).command == command
