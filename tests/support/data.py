"""The public data sets, which are not part of this repository."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
ABSENT = "is not in ../shared/data"


def real_data(name):
    if not (DATA / name).exists():
        pytest.skip(f"the public data set {name} {ABSENT}")
    return DATA / name
