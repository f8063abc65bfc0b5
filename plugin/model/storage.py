"""Dataclasses of arrays on disk: one JSON file that points to .npy files. Nothing in it can run code."""

from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import msgspec
import numpy as np
from scipy.sparse import csr_array, issparse

from tiefinder.errors import InputError
from tiefinder.files import replacing

FORMAT = 2
INDEX = "model.json"

Saved = TypeVar("Saved")


class _Index(msgspec.Struct):
    format: int
    # Optional, so that the format is read first whatever another version called the rest.
    content: msgspec.Raw = msgspec.Raw()


def write(content: object, folder: Path) -> None:
    """The index is replaced last, so a failure leaves an earlier model in the folder whole."""
    stamp = uuid4().hex[:8]
    arrays: dict[tuple, tuple[str, np.ndarray]] = {}

    def encode(value: Any) -> Any:
        if issparse(value):
            rows = csr_array(value)
            return {"shape": rows.shape, "parts": [rows.data, rows.indices, rows.indptr]}
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.kind in "OU":
            return list(value)
        # Matrices often share their arrays, which are then written once.
        memory = value.ctypes.data, value.shape, value.strides, value.dtype
        return arrays.setdefault(memory, (f"array-{stamp}-{len(arrays)}.npy", value))[0]

    text = msgspec.json.encode({"format": FORMAT, "content": content}, enc_hook=encode)
    earlier = list(folder.glob("array-????????-*.npy"))
    with replacing(folder / INDEX) as draft:
        for name, array in arrays.values():
            np.save(folder / name, array, allow_pickle=False)
        draft.write_bytes(text)
    for path in earlier:
        path.unlink(missing_ok=True)


def read(kind: type[Saved], folder: Path) -> Saved:
    def decode(wanted: type, value: Any) -> Any:
        if wanted is csr_array:
            return csr_array(
                tuple(decode(np.ndarray, name) for name in value["parts"]), tuple(value["shape"])
            )
        # Copy-on-write rather than read-only, for which every kernel would be compiled again.
        return np.asarray(np.load(folder / Path(value).name, mmap_mode="c", allow_pickle=False))

    try:
        index = msgspec.json.decode((folder / INDEX).read_bytes(), type=_Index)
        if index.format == FORMAT:
            return msgspec.json.decode(index.content, type=kind, dec_hook=decode)
    except (OSError, EOFError, KeyError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{folder}: the saved model cannot be read ({error}); score again") from error
    raise InputError(
        f"{folder}: another version of tiefinder saved this model (format {index.format}, where this one "
        f"reads format {FORMAT}); score again"
    )
