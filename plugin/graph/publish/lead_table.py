"""Leads as plain columns, so that listing them does not wait for pandas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from tiefinder.deferred import np, pd

# Where there is none, these hold None. In a column of text, pandas would make that NaN.
_OPTIONAL = ("guess", "guess_key", "verdict", "note", "ties")


@dataclass
class LeadTable:
    """It is read as a DataFrame is, by `len`, `in`, `[name]` and `attrs`, so a function can take either."""

    # `first_seen` is in seconds since 1970, and a time in the `frame`.
    arrays: dict[str, np.ndarray]
    attrs: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self["score"])

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrays)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.arrays[name]

    def assign(self, **columns: Sequence[Any] | np.ndarray) -> LeadTable:
        arrays = {
            name: values if isinstance(values, np.ndarray) else np.fromiter(values, object, len(values))
            for name, values in columns.items()
        }
        return LeadTable(self.arrays | arrays, self.attrs)

    def take(self, places: np.ndarray) -> LeadTable:
        return LeadTable({name: values[places] for name, values in self.arrays.items()}, self.attrs)

    def filter(self, items: Sequence[str]) -> LeadTable:
        return LeadTable({name: self[name] for name in items if name in self.arrays}, self.attrs)

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(
            {name: pd.Series(self[name], dtype=object) if name in _OPTIONAL else self[name] for name in self}
        )
        frame["first_seen"] = pd.to_datetime(self["first_seen"].astype("int64"), unit="s", utc=True)
        frame.attrs = self.attrs
        return frame


AnyLeads: TypeAlias = "LeadTable | pd.DataFrame"
Leads = TypeVar("Leads", LeadTable, "pd.DataFrame")


def rows_of(leads: AnyLeads) -> list[dict[str, Any]]:
    names = list(map(str, leads))
    columns = (leads[name].tolist() for name in names)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def where(leads: Leads, wanted: Sequence[bool] | np.ndarray) -> Leads:
    kept = leads.take(np.flatnonzero(wanted))
    return kept if isinstance(kept, LeadTable) else kept.reset_index(drop=True)


def put(leads: AnyLeads, name: str, places: np.ndarray, values: Sequence[Any]) -> None:
    """Change some cells of a column, which keeps its type."""
    column = np.array(leads[name], object)
    column[places] = np.fromiter(values, object, len(values))
    if isinstance(leads, LeadTable):
        leads.arrays[name] = column.astype(leads[name].dtype)
    else:
        leads[name] = pd.Series(column, leads.index, leads[name].dtype)
