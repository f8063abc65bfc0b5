"""What the user may say about how to read a source. Stored with it, so that a reload reads it alike."""

import msgspec


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    format: str | None = None
    tie: str | None = None
    from_column: str | None = None
    to_column: str | None = None
    to_type: str | None = None
    time: str | None = None
    mapping: str | None = None
