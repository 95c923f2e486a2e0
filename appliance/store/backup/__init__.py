"""A box in one file, and back. docs/backup.md describes the file."""
