"""A box in one file, and back. docs/backup.md describes the file."""

PLAN_FILE = "restoring.json"  # Every command looks for it, so it needs no import of the rest.
