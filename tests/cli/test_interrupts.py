import signal
import subprocess
import sys
import time

import pytest

from tiefinder.cli.interrupts import repeating_lost_interrupts


class Interrupted:
    def __del__(self):
        raise KeyboardInterrupt


def test_an_interrupt_that_lands_in_a_destructor_still_ends_the_command():
    # A suite started in the background inherits an ignored SIGINT.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), repeating_lost_interrupts():
            Interrupted()
            for _ in range(1000):
                time.sleep(0.01)
    finally:
        signal.signal(signal.SIGINT, earlier)


def test_an_interrupt_while_the_commands_are_being_built_ends_quietly():
    program = (
        "import typer.main, tiefinder.cli\n"
        "def interrupt(app): raise KeyboardInterrupt\n"
        "typer.main.get_command = interrupt\n"
        "tiefinder.cli.main()"
    )
    ended = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (130, "", "")
