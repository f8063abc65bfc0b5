"""Commands in advice, written so that they can be pasted into this platform's shell."""

import re
import shlex
import sys


def command_line(*words: object) -> str:
    quote = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quoted_for_windows(word: str) -> str:
    """cmd.exe knows only double quotes, and both it and PowerShell split at more than spaces."""
    if re.fullmatch(r"[\w.:/\\-]+", word):
        return word
    # Backslashes are doubled only where a quote follows them.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
