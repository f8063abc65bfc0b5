"""A mailbox in the mbox format (RFC 4155). Only the headers of its messages are kept."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.message import Message
from email.parser import HeaderParser
from email.utils import parsedate_to_datetime
from itertools import chain
from pathlib import Path

import numpy as np

from tiefinder.errors import InputError
from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.content import GZIP_MAGIC, read_bytes, read_head
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.records.addresses import decoded, parties
from tiefinder.loaders.records.editing import add_aliases, mark_watched
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.vocabulary import EMAILED, PERSON, kind_name

OPENING = re.compile(rb"\s*From \S+ [^\n]*\d\d:\d\d[^\n]*\n[!-9;-~]+:")


def read(request: Request) -> Tables:
    builder, kind = TablesBuilder(request.path), kind_name(request.options.tie or EMAILED)
    aliases, seen, counts, delivered = list[tuple[int, str]](), set[str](), Counter[str](), Counter[int]()

    def people(message: Message, header: str) -> list[int]:
        found = parties("; ".join(_unfolded(each) for each in message.get_all(header, [])))
        named = [(builder.entity(PERSON, key, [PERSON]), name) for key, name in found.items() if "@" in key]
        aliases.extend(each for each in named if each[1])
        return [position for position, _ in named]

    for number, (line, message, received) in enumerate(_messages(request.path), 1):
        if "From" not in message:
            # Mostly a line of a body that starts with "From ", and was not escaped.
            counts["Parts with no From header, which were left out"] += 1
            continue
        id_ = _unfolded(message.get("Message-ID", ""))
        if id_ in seen:
            counts["Second copies, which were left out"] += 1
            continue
        seen.update(filter(None, [id_]))
        counts["Messages"] += 1
        senders = people(message, "From")[:1]
        recipients = {header: people(message, header) for header in ("to", "cc", "bcc")}
        # The first is the last delivery. It is all that names one who got a blind copy.
        for address in list(parties(_unfolded(message.get("Delivered-To", ""))))[:1]:
            delivered[owner := builder.entity(PERSON, address, [PERSON])] += 1
            recipients["bcc"] += [] if any(recipients.values()) else [owner]
        time = _time(message.get("Date", "")) or _time(received)
        counts["With no date"] += time is None
        counts["With no sender or no recipient"] += not (senders and any(recipients.values()))
        said = {"time": time, "subject": decoded(_unfolded(message.get("Subject", ""))), "directed": True}
        for header, listed in recipients.items():
            details = said | {
                "message_id": id_ or f"message {number}",
                "copied_as": None if header == "to" else header,
            }
            for recipient in listed if senders else ():
                builder.fact(senders[0], recipient, kind, line, details)
    builder.notes.append(
        " ".join([*(f"{what}: {n:,}." for what, n in counts.items() if n), "No body is stored."])
    )
    tables = builder.build()
    add_aliases(tables, aliases)
    for owner, count in delivered.most_common(1):
        if 2 * count > delivered.total():
            mark_watched(tables, np.array([owner]), "the mailbox's owner")
    return tables


def _messages(path: Path) -> Iterator[tuple[int, Message, str]]:
    """The line on which each message starts, its headers, and the time on its `From ` line."""
    if not re.match(rb"\s*From [^\r\n]*\r?\n", read_head(path)):
        raise InputError(f"{path}: does not open with a message's 'From ' line; export it again as mbox")
    with path.open("rb") as file:
        lines = io.BytesIO(read_bytes(path)) if file.peek(2).startswith(GZIP_MAGIC) else file
        start, head, in_head = 0, list[bytes](), False
        for number, line in enumerate(chain(lines, [b"From "]), 1):
            if line.startswith(b"From "):
                if head:
                    headers = HeaderParser().parsestr(_text(b"".join(head[1:])))
                    yield start, headers, _text(head[0]).split(" ", 2)[-1]
                start, head, in_head = number, [line], True
            elif in_head := in_head and bool(line.strip()):
                head.append(line)


def _text(data: bytes) -> str:
    """Headers should be ASCII or UTF-8. Old programs wrote their own bytes into names, but not addresses."""
    return data.decode("utf-8", "replace")


def _unfolded(header: object) -> str:
    return " ".join(str(header).split())


def _time(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = parsedate_to_datetime(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


FORMAT = Format(("mbox",), (".mbox", ".mbx"), lambda _, head: bool(OPENING.match(head)), read)
