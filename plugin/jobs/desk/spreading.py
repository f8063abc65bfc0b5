"""An order for leads in which no one well-connected person fills a page."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

PAGE = 25
MOST_ON_A_PAGE = 3


def spread(pairs: Iterable[tuple[int, int]], pages: int) -> list[int]:
    """The places, among pairs given best first, of those that make up the first `pages` pages.

    Each goes on the first page with room for it and for both its people. A page that too few fit is
    filled up from the next.
    """
    placed: defaultdict[int, list[int]] = defaultdict(list)
    earliest: Counter[int] = Counter()
    uses: Counter[tuple[int, int]] = Counter()
    full = 0
    for place, pair in enumerate(pairs):
        page = max(full, earliest[pair[0]], earliest[pair[1]])
        while len(placed[page]) == PAGE:
            page += 1
        placed[page].append(place)
        for person in pair:
            uses[person, page] += 1
            if uses[person, page] == MOST_ON_A_PAGE:
                earliest[person] = page + 1
        while len(placed[full]) == PAGE:
            full += 1
        if full >= pages:
            break
    return list(chain.from_iterable(placed[page] for page in sorted(placed)))[: pages * PAGE]
