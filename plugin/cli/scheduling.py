"""`schedule` and `runs`."""

from tiefinder.cli.common import group

commands = group()
