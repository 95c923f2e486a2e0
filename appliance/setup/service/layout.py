"""Where an installed box keeps things. The files in systemd/ name the same places."""

from pathlib import Path

USER = "deskbell"
SERVICE = "deskbell.service"

PROGRAM = Path("/opt/deskbell")
RELEASES = PROGRAM / "releases"
CURRENT = PROGRAM / "current"
COMMAND = Path("/usr/local/bin/deskbell")

DATA = Path("/var/lib/deskbell")
OFFICE = DATA / "office"
BACKUPS = Path("/var/backups/deskbell")
CUDA_CACHE = Path("/var/cache/deskbell")
