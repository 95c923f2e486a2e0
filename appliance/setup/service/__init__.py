"""Puts deskbell on a machine as a systemd service, and takes it off."""
