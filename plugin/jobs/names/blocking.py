"""Finding the names that look alike, without comparing every pair."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from tiefinder.graph.client.batches import READ_BATCH, batches
from tiefinder.graph.schema.keys import hashed
from tiefinder.jobs.names.spellings import Spelling, likenesses, read_spellings, sounded, without_initials

# Within a block, each name is compared with this many that follow it.
WINDOW = 20
# A longer text is no name, and is compared only as a whole.
LONGEST_NAME = 80


def lookalikes(names: Sequence[str]) -> list[tuple[int, int, str]]:
    """Two places in `names`, which are all different, and how the two differ."""
    spellings = read_spellings(names)
    first, second = np.divmod(_candidates(spellings), max(len(names), 1))
    found = zip(first.tolist(), second.tolist(), likenesses(spellings, first, second), strict=True)
    return [(a, b, reason) for a, b, reason in found if reason]


def _candidates(spellings: Sequence[Spelling]) -> np.ndarray:
    """The pairs that share a block, each as one number."""
    blocks, owners = _blocks(spellings)
    order = np.argsort(blocks, kind="stable")
    blocks, owners = blocks[order], owners[order]
    pairs, at = [], np.flatnonzero(blocks[:-1] == blocks[1:])
    for gap in range(1, WINDOW + 1):
        at = at[at + gap < len(blocks)]
        at = at[blocks[at] == blocks[at + gap]]
        pairs.append(owners[at].astype(np.int64) * len(spellings) + owners[at + gap])
    return np.unique(np.concatenate(pairs))


def _blocks(spellings: Sequence[Spelling]) -> tuple[np.ndarray, np.ndarray]:
    blocks, counts = [np.empty(0, np.uint64)], array("i")
    for part in batches("Comparing names", len(spellings), READ_BATCH):
        keys = [set(_keys(each)) for each in spellings[part]]
        blocks.append(hashed([key for each in keys for key in each]))
        counts.extend(map(len, keys))
    return np.concatenate(blocks), np.repeat(np.arange(len(spellings), dtype=np.int32), counts)


def _keys(spelling: Spelling) -> Iterator[str]:
    """Likely spellings of one person have one of these in common."""
    for text in set(spelling):
        yield text.replace(" ", "")
        yield " ".join(sorted(without_initials(text.split())))
    if len(spelling.core) > LONGEST_NAME or any(map(str.isdigit, spelling.core)):
        return
    words = sorted(map(sounded, spelling.core.split()))
    yield " ".join(words)
    # Two words one edit apart are the same once a letter is dropped from one or both.
    for at, word in enumerate(words):
        if len(word) >= 4:
            rest = " ".join(words[:at] + words[at + 1 :])
            yield from (f"{rest}|{word[:cut]}{word[cut + 1 :]}" for cut in range(1, len(word) + 1))
