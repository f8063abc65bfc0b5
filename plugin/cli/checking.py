"""`audit`, `init` and `clean`."""

from tiefinder.cli.common import group

commands = group()
