"""The scheduler's log: one line an event, as text or as JSON."""

import json
import logging
import sys
from datetime import UTC, datetime

from tiefinder.cli.output import plain


class EventLog(logging.Handler):
    """Events go to stdout. Progress goes to stderr, and so do failures unless they are JSON."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        time = datetime.fromtimestamp(record.created, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        event, message = getattr(record, "event", None), record.getMessage()
        if self._as_json:
            line = json.dumps({"time": time, **(event or {"event": "notice"}), "message": message})
        else:
            line = f"{time} {' '.join(plain(message).splitlines())}"
        is_result = event and (self._as_json or record.levelno < logging.ERROR)
        try:
            print(line, file=sys.stdout if is_result else sys.stderr, flush=True)
        except OSError:  # a full disk or a closed pipe must not end the rounds
            self.handleError(record)
