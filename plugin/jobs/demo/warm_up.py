"""Getting the model ready while Neo4j starts and loads, when Python would only wait."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from tiefinder.graph.local.processes import POLL_SECONDS
from tiefinder.graph.local.server import LocalServer
from tiefinder.progress import untracked

# What `match` and `score` import only as they come to need it.
LIBRARIES = ("duckdb", "splink", "sklearn.linear_model")
# So many people that candidates are searched for, which has kernels of its own.
CIRCLES, MEMBERS = 90, 4


@contextmanager
def warming_up(server: LocalServer) -> Iterator[None]:
    """Around a first load. It runs from Java's launch, when the files have been read, to the block's end.

    Any longer and it would hold up the rest: threads take turns, and trip over a library that both import.
    """
    is_launched, ended = server.home.output_file.exists, threading.Event()
    is_first = not is_launched()

    def after_launch() -> None:
        while is_first and not ended.wait(POLL_SECONDS):
            if is_launched():
                return _warm_up()

    thread = threading.Thread(target=after_launch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
    thread.join()


def _warm_up() -> None:
    untracked.set(True)
    with suppress(Exception):  # the step that needs it meets the same fault, and reports it
        _compile_kernels()
        for library in LIBRARIES:
            import_module(library)


def _compile_kernels() -> None:
    """numba compiles a kernel when it is first called, so a toy network is scored."""
    import numpy as np

    from tiefinder.model.tie_predictor import TiePredictor

    circles = np.repeat(np.eye(CIRCLES), MEMBERS, axis=0)
    chances = 0.6 * circles @ circles.T + 0.01
    ties = np.triu(np.random.default_rng(0).random(chances.shape) < chances, 1)
    TiePredictor().fit(ties, circles).top(1)
