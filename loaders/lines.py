"""The lines on which things stand in a file, found for all of them at once."""

import numpy as np


def lines_at(data: bytes, positions: np.ndarray) -> np.ndarray:
    """The line, from 1, of the byte at each position."""
    return np.searchsorted(_breaks(data), positions) + 1


def filled_lines(data: bytes) -> np.ndarray:
    """The lines, from 1, that are not blank."""
    starts = np.append(0, _breaks(data) + 1)
    starts = starts[starts < len(data)]
    return np.flatnonzero(np.maximum.reduceat(np.frombuffer(data, np.uint8), starts) > ord(" ")) + 1


def longest_line(data: bytes) -> int:
    return int(
        np.diff(np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")), prepend=0, append=len(data)).max()
    )


def _breaks(data: bytes) -> np.ndarray:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n" if b"\n" in data else "\r"))
