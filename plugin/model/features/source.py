"""What a source of evidence tells the model, which otherwise knows no source and no measure by name.

A source is made afresh from what is left each time that facts are hidden, and its matrices are saved with
the model.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.candidates import MAJOR, Candidates, Finder
from tiefinder.model.features.layers import Layers, Measures
from tiefinder.model.features.walks import Draw
from tiefinder.model.hiding import HIDDEN_SHARE
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings, Overlap

# Arrays of shape (m,), for m pairs: by the name of a measure, or by the key of a source.
Values = dict[str, np.ndarray]
# The measures of a single pair.
OnePair = dict[tuple[str, str], float]


class Measure(NamedTuple):
    """How a measure is learnt from and shown."""

    # The key of the source whose term it adds to, if not its own. Measures of one thing move together, and
    # their separate curves can cancel; only their sum means something.
    term: str | None = None
    # With a share s of the ties visible, it is expected to shrink by s to this power: a tie in common needs
    # two ties to survive, a degree one.
    shrinks: int = 0
    # Its curve's slope before any data, and another for where memberships are predicted.
    prior: float = 0
    membership_prior: float | None = None
    # It says more of who the two people are than of the pair.
    personal: bool = False
    # It is above zero only where the two are close: they share something, or a chain of three steps.
    near: bool = False
    # If not, it only says whom a reason should name.
    learnt: bool = True


@dataclass(frozen=True)
class Measured:
    """Pairs of nodes, shape (m, 2), with all that is needed to put them into words."""

    network: Network
    target: Target
    pairs: np.ndarray
    measures: Measures
    sources: Sequence["EvidenceSource"]
    # The log-odds of each source's term.
    terms: Values

    def resting_on(self, key: str) -> np.ndarray:
        """A source's term, with those of the sources that rest on it."""
        return self.terms[key] + sum(self.terms[each.key] for each in self.sources if each.rests_on == key)

    def name(self, node: int) -> str:
        if self.target.membership is None or node < self.network.size:
            return self.network.names[node]
        return self.network.groups[self.target.membership].names[node - self.network.size]


class EvidenceSource:
    """One term of `explain`, on one state of the network. It needs a `key`, a `title` and a `detail`."""

    # Saved models hold it. One that ends in a colon is a prefix, with a source for each kind or relation.
    key: str
    title: str
    # Sources take their turns in this order, and a seed's results depend on it.
    order: ClassVar[int] = 100
    # By name, without " low" or " high". Those that are not listed have the defaults.
    measures: ClassVar[dict[str, Measure]] = {}
    # Whether a matrix of its own is also made where memberships are predicted, with a row for every node.
    covers_groups: ClassVar[bool] = False
    # A clause that names nobody is told only where it outweighs all that do.
    names_nobody: ClassVar[bool] = False
    # Of two clauses that account for as much, the one that is higher here comes first.
    precedence: ClassVar[int] = 0
    # Where a reason needs a clause for what joins the two, the lowest here that can give one does.
    remoteness: ClassVar[int] = 0
    # The key of a source whose clause may answer for this term too: chains run through the ties in common.
    rests_on: ClassVar[str | None] = None
    # The key of a source that measures the same links again, among others.
    within: ClassVar[str | None] = None

    def __init__(self, layers: Layers, key: str) -> None:
        self.layers, self.key = layers, key
        # The kind or relation after a prefix.
        self.subject = key.partition(":")[2]

    @classmethod
    def keys_in(cls, layers: Layers) -> list[str]:
        """The keys under which it has something to measure here."""
        return [cls.key]

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        """Of (m, 2) pairs of nodes, the same in either order. `tied` marks those that have the tie."""
        return {}

    @classmethod
    def about(cls, key: str, measure: str) -> Measure:
        return cls.measures.get(stem(measure), Measure(near=measure in ("product", "strength")))

    @property
    def visible_share(self) -> float:
        """How much of what it measures is left while facts are hidden."""
        return 1 - HIDDEN_SHARE

    def candidates(self, finder: Finder) -> Iterable[Candidates]:
        """Pairs for the shortlist."""
        return ()

    def draws(self) -> Iterable[Draw]:
        """Ways to sample untied pairs that have this evidence, where random pairs seldom would."""
        return ()

    def detail(self, one: OnePair) -> str:
        """What was measured."""
        raise NotImplementedError

    def credit(self, found: Measured) -> np.ndarray | None:
        """The (m,) log-odds that its clause would account for, and 0 where that has nothing to show.

        The absence of a thing can raise a score, but is no reason. A source that gives None is in no reason.
        """
        return None

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        """An (m,) mask of the (m, 2) pairs for which its clause names something particular to the two.

        A pair that no source joins is never a lead.
        """
        return np.zeros(len(pairs), bool)

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        """Its part of the reason, for these rows of `found.pairs`. See also PHRASES in loaders/exports.py."""
        raise NotImplementedError


class HeldSource(EvidenceSource):
    """One that compares two rows of its `held` matrix, and is absent where that is empty."""

    # Whether the number of things shared is measured too, beside their weights.
    counted: ClassVar[bool] = True

    @classmethod
    def held(cls, network: Network, target: Target, ties: csr_array) -> dict[str, csr_array]:
        """By key, compact matrices of people by things. `ties` are those being predicted."""
        raise NotImplementedError

    @classmethod
    def keys_in(cls, layers: Layers) -> list[str]:
        return [key for key in layers.holdings if family_of(key) == cls.key]

    @property
    def holdings(self) -> Holdings:
        return self.layers.holdings[self.key]

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        overlap, (a, b) = self.holdings.overlap(pairs), self.holdings.totals[pairs].T
        found = {"product": overlap.product, "amount low": np.minimum(a, b), "amount high": np.maximum(a, b)}
        if not self.counted:
            return found
        sizes = self.holdings.sizes(pairs).sum(axis=1, dtype=np.float32)
        jaccard = overlap.count / np.maximum(sizes - overlap.count, 1)
        return found | {"allocation": overlap.allocation, "jaccard": jaccard}

    def share_one_of_few(self, pairs: np.ndarray, most: float) -> np.ndarray:
        """Which pairs share a thing that no more than `most` people hold."""
        rarest = self.holdings.overlap(pairs).rarest[:, 0]
        of_groups = matrices.column_sizes(self.holdings.rows[self.layers.people :])
        return (rarest >= 0) & ((self.holdings.holders - of_groups)[rarest] <= most)


class PairSource(EvidenceSource):
    """One that looks a pair up in its `between` matrix, proposes all of those, and is absent without any."""

    @classmethod
    def between(cls, network: Network, target: Target) -> dict[str, csr_array]:
        """By key, symmetric matrices of people by people."""
        raise NotImplementedError

    @classmethod
    def keys_in(cls, layers: Layers) -> list[str]:
        return [key for key in layers.other_ties if family_of(key) == cls.key]

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        return {"strength": matrices.values_at(self.layers.other_ties[self.key], pairs)}

    def candidates(self, finder: Finder) -> Iterator[Candidates]:
        yield MAJOR / len(self.layers.other_ties), self.layers.other_ties[self.key]

    def draws(self) -> Iterator[Draw]:
        pairs = matrices.upper_pairs(self.layers.other_ties[self.key])
        yield Draw(
            1 / len(self.layers.other_ties),
            lambda rng, count: rng.choice(pairs, count),
            lambda found: (found[self.key, "strength"] > 0) / len(pairs),
        )


def family_of(key: str) -> str:
    return "".join(key.partition(":")[:2])


def stem(measure: str) -> str:
    """A measure that is taken at both ends of a pair comes as a low and a high value."""
    return measure.removesuffix(" low").removesuffix(" high")


def through(chains: np.ndarray, name: Callable[[int], str]) -> list[tuple[int, str]]:
    """For each row of go-betweens, the chain's number of steps, and their names in order."""
    named = ([name(node) for node in chain if node >= 0] for chain in chains.tolist())
    return [(len(names) + 1, ", then ".join(names)) for names in named]


def naming(
    overlap: Overlap,
    names: Sequence[str],
    few: str,
    many: str,
    listing: Callable[[list[str]], str] = " and ".join,
) -> list[str]:
    """For each pair, `few` with the one or two things that it shares; or `many` with their number."""
    clauses = []
    for count, first, second in zip(
        overlap.count.astype(int).tolist(), *overlap.rarest.T.tolist(), strict=True
    ):
        listed = listing([f"{names[first]}", f"{names[second]}"][:count])
        clauses.append(f"{many.format(count)}, including {listed}" if count > 2 else few.format(listed))
    return clauses
