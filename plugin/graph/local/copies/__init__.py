"""Backups, restores and rewrites of the whole database."""
