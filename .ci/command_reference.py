"""Writes the list of commands in docs/commands.md from the command line's own help.

uv run python .ci/command_reference.py
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from tiefinder.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
START, END = "<!-- Made by .ci/command_reference.py -->\n", "<!-- Written by hand -->\n"
# The page's opening describes these.
EVERYWHERE = {"--workspace", "--json"}


def commands(group: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path}{name} ")
        else:
            yield path + name, command


def is_argument(parameter: Any) -> bool:
    return parameter.param_type_name == "argument"


def spelling(parameter: Any) -> str:
    if is_argument(parameter):
        name = parameter.name.upper()
        return parameter.metavar or (name if parameter.required else f"[{name}]")
    return f"{' / '.join(parameter.opts + parameter.secondary_opts)} {parameter.metavar or ''}".strip()


def description(parameter: Any) -> str:
    has_default = parameter.default and parameter.default is not True
    return parameter.help + (f" Default: `{parameter.default}`." if has_default else "")


def section(name: str, command: Any, described_at: dict[tuple[str, str], str]) -> str:
    """An option that an earlier command has too is only named, and its description is not repeated."""
    parameters = [each for each in command.params if not each.hidden and EVERYWHERE.isdisjoint(each.opts)]
    usage = " ".join([name, *map(spelling, filter(is_argument, parameters))])
    lines, shared = [], defaultdict(list)
    for parameter in parameters:
        key = "" if is_argument(parameter) else spelling(parameter), description(parameter)
        if key not in described_at:
            described_at[key] = name
            alike = ", ".join(f"`{spelling(each)}`" for each in parameters if each.help == parameter.help)
            lines.append(f"- {alike}: {description(parameter)}")
        elif not is_argument(parameter):
            shared[described_at[key]].append(f"`{' / '.join(parameter.opts + parameter.secondary_opts)}`")
    lines += [f"- {', '.join(options)}: as for `{first}`." for first, options in shared.items()]
    return "\n\n".join(filter(None, [f"### `{usage}`", " ".join(command.help.split()), "\n".join(lines)]))


def current_page() -> str:
    opening, rest = PAGE.read_text(encoding="utf-8").split(START)
    described_at: dict[tuple[str, str], str] = {}
    sections = [section(name, command, described_at) for name, command in commands(get_command(app))]
    return "\n".join([opening + START, "\n\n".join(sections), "", END]) + rest.split(END)[1]


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
