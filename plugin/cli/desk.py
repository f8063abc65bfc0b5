"""`serve` and `report`."""

from tiefinder.cli.common import group

commands = group()
