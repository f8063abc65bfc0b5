"""docs/commands.md says what the command line says."""

import runpy
from pathlib import Path

SCRIPT = ".ci/command_reference.py"


def test_the_reference_of_commands_is_up_to_date():
    script = runpy.run_path(str(Path(__file__).parents[2] / SCRIPT))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["current_page"](), f"Run `uv run python {SCRIPT}`."
