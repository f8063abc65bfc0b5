"""A file's bytes or text, gzipped or not, and the limits that every reader shares."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import BufferedIOBase
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders.encoding import Decoding
from tiefinder.memory import expect_to_take

MAX_BYTES = 2 * 1024**3
# Past ANY_EXPANSION_BYTES, gzip may expand only this many times. Real data stays far below it.
MAX_EXPANSION = 200
ANY_EXPANSION_BYTES = 128 * 1024**2
MAX_NESTING = 200
HEAD_BYTES = 64 * 1024
GZIP_MAGIC = b"\x1f\x8b"
TOO_LARGE = f"holds more than the limit of {MAX_BYTES // 1024**3} GiB; split it into several files"
TOO_PACKED = (
    f"unpacks to more than the limit of {MAX_EXPANSION} times its size; if you trust it, unpack it first"
)
_DECODING: ContextVar[Decoding | None] = ContextVar("decoding", default=None)


@contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip data is damaged or cut off ({error}); copy it again") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error


def read_head(path: Path) -> bytes:
    """The first bytes after decompression, enough to recognise a format by."""
    with _opened(path) as file:
        return file.read(HEAD_BYTES)


def read_bytes(path: Path) -> bytes:
    with _opened(path) as file:
        stored = path.stat().st_size
        limit = min(MAX_BYTES, max(ANY_EXPANSION_BYTES, MAX_EXPANSION * stored))
        # Seeking decompresses without keeping anything, so an oversized file is never held.
        size = file.seek(limit + 1) if isinstance(file, gzip.GzipFile) else stored
        if size > limit:
            raise InputError(f"{path}: {TOO_LARGE if limit == MAX_BYTES else TOO_PACKED}")
        expect_to_take(size)
        file.seek(0)
        return file.read()


@contextmanager
def decoding(path: Path, encoding: str | None) -> Iterator[Decoding]:
    """Within this, whichever reader asks for the source's text gets it in the source's encoding."""
    token = _DECODING.set(source := Decoding(path, encoding))
    try:
        yield source
    finally:
        _DECODING.reset(token)


def decoding_of(path: Path) -> Decoding:
    """A file beside the source, such as its mapping, has an encoding of its own."""
    source = _DECODING.get()
    return source if source and source.path == path else Decoding(path)


def read_text(path: Path) -> str:
    return decoding_of(path).decode(read_bytes(path))


def head_text(head: bytes) -> str:
    """The ASCII characters of a file's first bytes, which is all that recognising a format needs."""
    return head.replace(b"\0", b"").decode("ascii", "ignore")


def toml_string(text: str) -> str:
    """On one line whatever it holds, so that it is as safe in a comment. TOML's escapes include JSON's."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
