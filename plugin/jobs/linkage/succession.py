"""Changes of number: one falls silent, and another takes up its contacts or its handset.

The odds that b is a's next number are a product:

    the share of numbers that change / the count of numbers
    * how much likelier the two silences are after a change than by chance, or by leaving and joining
    * how much likelier b's contacts and handset are for a than for a stranger, or for one of a's circle

Time is the share of the log's calls that have passed, so that nights and holidays are nobody's silence.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from tiefinder.jobs.linkage.records import Records, Sort
from tiefinder.model.sparse.ranges import ranges, spread

LEAST_LOG_ODDS = -6.0
# People's rates drift, so no history says more about the next wait than this many steady waits would.
_STEADIEST = 8.0
# A silence that is likelier than this by chance starts no search, unless a handset is shared.
_ORDINARY = 0.5
# Of changes: the share with a pause between the numbers, and with an overlap; and the usual length of either.
_PAUSED, _OVERLAPPED, _LAPSE = 0.15, 0.1, 0.05
# The most that a person's regular contacts carry over.
_LOYALTY = 0.8
# The share of numbers that are kept for a fixed few, and how many of even their rare contacts carry over.
_CLOSED, _CLOSED_LOYALTY = 0.15, 0.95
# Others in a's circle: how much of that loyalty they show, and how many there are for each contact of a's.
_CIRCLES = ((0.25, 0.25), (0.6, 0.005), (1.0, 0.0005))
# How much rarer a call between the two is for one person than for two who are alike.
_CALLED_EACH_OTHER = 0.05
# The chance that a new number is in the old one's handset, and that somebody close is handed it instead.
_KEEPS_HANDSET, _HANDED_ON = 0.5, 0.002
# The share of numbers that is supposed to change, before the log is asked, and the most that it may say.
_MOST_CHANGES = 0.05
# A number is compared by its strongest contacts, through each with the next few that start, and then
# in full with the best few of those. So a hub costs no more than anybody else.
_CONTACTS, _NEXT, _SHORTLIST = 20, 8, 5


@dataclass(frozen=True)
class _Lives:
    """(entities,) each: when each is heard from, in the log's time."""

    first: np.ndarray
    last: np.ndarray
    # The usual wait for its next call, and how many waits that rests on.
    wait: np.ndarray
    waits: np.ndarray

    def silence(self, who: np.ndarray, length: np.ndarray) -> np.ndarray:
        """The chance of a wait of this length or more."""
        return (1 + length / (self.wait * self.waits)[who]) ** -self.waits[who]


def successions(records: Records) -> pd.DataFrame:
    """`a`, the old number; `b`, the new; `log_odds` and `why`, best first.

    `log_odds` is the natural logarithm of the posterior odds that the two are one person, from times,
    contacts and handsets alone. It includes the prior, and rivals for either number have had their share.
    Any dated fact between two people counts as a call. A seat does not: who takes it over is somebody else.
    """
    calls = _facts_with(records, Sort.PERSON).dropna()
    if calls.empty:
        return _none()
    calls["time"] = (calls["seconds"].rank() - 0.5) / len(calls)
    lives, contacts = _lives(calls, len(records)), _contacts(calls, len(records))
    active = np.flatnonzero(~np.isnan(lives.first))
    ended = _unchanged(lives, active, lives.last, 1 - lives.last)
    started = _unchanged(lives, active, lives.first, lives.first)

    def timing(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.log(_handover(lives, a, b) / (ended[a] * started[b]) + 1e-300)

    strongest = contacts[contacts["place"] < _CONTACTS]
    old, new = (strongest[chances[strongest["who"]] < _ORDINARY] for chances in (ended, started))
    found = _in_turn(old[["who", "other", "rarity"]], new, lives)
    found = found.groupby(["a", "b"], as_index=False, sort=False)["rarity"].sum()
    found["promise"] = found["rarity"] + timing(found["a"].to_numpy(), found["b"].to_numpy())
    found = found[found["promise"] > 0].sort_values("promise", ascending=False).groupby("a").head(_SHORTLIST)
    pairs = found[["a", "b"]].merge(_handsets(records, lives), how="outer")
    if pairs.empty:
        return _none()
    a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
    evidence = timing(a, b) + _likeness(pairs, contacts, len(records), len(active))
    pairs["log_odds"] = _shared_out(a, b, evidence, len(active))
    pairs = pairs[pairs["log_odds"] >= LEAST_LOG_ODDS].sort_values(
        "log_odds", ascending=False, ignore_index=True
    )
    return pairs[["a", "b", "log_odds"]].assign(why=_reasons(pairs, records, calls, contacts))


def _none() -> pd.DataFrame:
    return pd.DataFrame({"a": [], "b": [], "log_odds": [], "why": []}).astype(
        {"a": int, "b": int, "why": str}
    )


def _facts_with(records: Records, sort: Sort) -> pd.DataFrame:
    """`who`, `other`, `seconds`: each person's facts with others of this sort, whichever end is whose."""
    sides = []
    for ends in ("ab", "ba"):
        who, other = (records.facts[end].to_numpy(np.int64) for end in ends)
        side = pd.DataFrame({"who": who, "other": other, "seconds": records.facts["seconds"].to_numpy(float)})
        sides.append(
            side[(records.sorts[who] == Sort.PERSON) & (records.sorts[other] == sort) & (who != other)]
        )
    return pd.concat(sides, ignore_index=True)


def _lives(calls: pd.DataFrame, size: int) -> _Lives:
    # Times lie between 0 and 1, so one sort orders by person and then by time.
    order = np.sort(calls["who"].to_numpy() + calls["time"].to_numpy())
    who, time = order.astype(np.int64), order % 1
    goes_on = np.diff(who, prepend=-1) == 0
    first, last = np.full(size, np.nan), np.full(size, np.nan)
    first[who[~goes_on]], last[who[~np.roll(goes_on, -1)]] = time[~goes_on], time[~np.roll(goes_on, -1)]
    gaps = np.diff(time, prepend=0) * goes_on
    # A burst of calls counts as one: evenly random times give span² / squares = half their number.
    span, squares = last - first, np.bincount(who, gaps**2, size)
    waits = np.minimum(2 * span**2 / (squares + 1e-18), np.bincount(who, gaps > 0, size)) + 0.5
    return _Lives(first, last, (span + 0.05) / waits, 1 / (1 / waits + 1 / _STEADIEST))


def _unchanged(lives: _Lives, active: np.ndarray, moment: np.ndarray, length: np.ndarray) -> np.ndarray:
    """(entities,): the chance of each one's silence without a change: by luck, or as people come and go.

    How many come or go in each tenth of the log is fitted to the log.
    """
    luck, wait = lives.silence(active, length[active]), np.minimum(lives.wait, length)[active]
    tenth, turnover = (moment[active] * 10).astype(int), np.full(10, 0.1)
    for _ in range(10):
        gone = turnover[tenth] * wait
        turnover = 10 * (np.bincount(tenth, gone / (gone + luck), 10) + 0.1) / (len(active) + 20)
    chances = np.ones(len(moment))
    chances[active] = np.minimum(luck + turnover[tenth] * wait, 1)
    return chances


def _handover(lives: _Lives, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The chance, given a change, that it falls where a ends and b starts."""
    gap = lives.first[b] - lives.last[a]
    apart, wait_a, wait_b = np.abs(gap), lives.wait[a], lives.wait[b]
    wait = np.sqrt(wait_a * wait_b)
    at_once = np.maximum(gap, wait / 4) * np.sqrt(lives.silence(a, apart) * lives.silence(b, apart))
    lapse = wait**2 / (_LAPSE + wait) * np.where(gap >= 0, _PAUSED, _OVERLAPPED)
    lapse *= (1 + apart / (_LAPSE + wait)) ** np.where(gap >= 0, -2.0, -4.0)
    in_turn = -gap < np.minimum(lives.last[a] - lives.first[a], lives.last[b] - lives.first[b]) / 2
    return in_turn * ((gap >= 0) * (1 - _PAUSED - _OVERLAPPED) * at_once + lapse)


def _contacts(calls: pd.DataFrame, size: int) -> pd.DataFrame:
    """A row for each `who` and `other`, in the order of `key`. `place` is 0 for each one's strongest."""
    keys, counts = np.unique(calls["who"].to_numpy() * size + calls["other"].to_numpy(), return_counts=True)
    who, other = np.divmod(keys, size)
    # Calls come in runs, so ten of them say less than ten times what one does.
    strength, place = np.sqrt(counts), np.empty(len(keys), np.int32)
    degrees = np.bincount(who, minlength=size)
    order = np.argsort(who + 1 / (1 + strength + 1 / (1 + degrees[other])), kind="stable")
    place[order] = spread(degrees)[1]
    columns = {"key": keys, "who": who, "other": other, "strength": strength, "place": place}
    return pd.DataFrame(columns | {"rarity": np.log(len(keys) / degrees[other])}, copy=False)


def _in_turn(old: pd.DataFrame, new: pd.DataFrame, lives: _Lives) -> pd.DataFrame:
    """The rows of `old` as `a`, each with the `b`s of `new` that share its `other` and start as it ends."""
    starts = new["other"].to_numpy() + lives.first[new["who"]]
    order = np.argsort(starts)
    starts, starters, other = starts[order], new["who"].to_numpy()[order], old["other"].to_numpy()
    a = old["who"].to_numpy()
    at = np.searchsorted(starts, other + lives.last[a])
    halfway = np.searchsorted(starts, other + (lives.first[a] + lives.last[a]) / 2)
    low, high = (
        np.maximum(at - _NEXT // 2, halfway),
        np.minimum(at + _NEXT, np.searchsorted(starts, other + 1)),
    )
    rows, places = ranges(low, high - low)
    pairs = old.iloc[rows].rename(columns={"who": "a"}).assign(b=starters[places])
    return pairs[pairs["a"] != pairs["b"]]


def _handsets(records: Records, lives: _Lives) -> pd.DataFrame:
    """`a`, `b`, a `handset` that both used, and its `crowd`: how many users began while another went on."""
    uses = _facts_with(records, Sort.HANDSET)[["who", "other"]].drop_duplicates()
    uses = (
        uses.assign(first=lives.first[uses["who"]], last=lives.last[uses["who"]])
        .dropna()
        .sort_values("first")
    )
    held_until = uses.groupby("other")["last"].cummax().groupby(uses["other"]).shift()
    uses["crowd"] = (uses["first"] < held_until).groupby(uses["other"]).transform("sum")
    pairs = _in_turn(uses, uses, lives).rename(columns={"other": "handset"})
    return pairs.sort_values("crowd").drop_duplicates(["a", "b"])[["a", "b", "handset", "crowd"]]


def _likeness(pairs: pd.DataFrame, contacts: pd.DataFrame, size: int, numbers: int) -> np.ndarray:
    """The log of the likelihood ratio of b's contacts and handset.

    Each contact of b's, strongest first, is either one of a's that are left, or is drawn by popularity.
    """
    a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
    keys, strength = contacts["key"].to_numpy(), contacts["strength"].to_numpy()
    traffic = np.bincount(contacts["who"], strength, size)
    degrees = np.bincount(contacts["who"], minlength=size)
    theirs = contacts[(contacts["place"] < _CONTACTS) & contacts["who"].isin(b)].sort_values(["who", "place"])
    rows, places = ranges(np.searchsorted(theirs["who"], b), np.minimum(degrees[b], _CONTACTS))
    other, old, new = theirs["other"].to_numpy()[places], a[rows], b[rows]
    at = np.minimum(np.searchsorted(keys, old * size + other), len(keys) - 1)
    shared = keys[at] == old * size + other

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(rows, values, len(pairs))

    def among_the_rest(weights: np.ndarray, whole: np.ndarray | int) -> np.ndarray:
        return weights / np.maximum(whole - pd.Series(weights).groupby(rows).cumsum().to_numpy() + weights, 1)

    as_old = among_the_rest(strength[at] * shared, traffic[old])
    by_chance = among_the_rest(degrees[other], len(keys) - degrees[old] - degrees[new])
    # The more b calls somebody, and the more is known of a, the surer a would have called them too.
    seen = 1 - (traffic[new] / (traffic[old] + traffic[new])) ** theirs["strength"].to_numpy()[places]
    # Where hardly any pair recurs, as in a dated list of first meetings, no contact would carry over.
    recurring = min(4 * ((strength**2 > 2.5).sum() + 25) / (len(keys) + 25), 1)

    def ratio(loyalty: float) -> np.ndarray:
        usual, closed = (
            summed(np.log(1 + recurring * loyalty * kept * (as_old / by_chance - 1)))
            for kept in (_LOYALTY * seen, _CLOSED_LOYALTY)
        )
        return np.logaddexp(np.log(1 - _CLOSED) + usual, np.log(_CLOSED) + closed)

    others = [np.log(count * (degrees[a] + 1) / numbers) + ratio(loyalty) for loyalty, count in _CIRCLES]
    by_contacts = ratio(1) - np.logaddexp.reduce([np.zeros(len(pairs)), *others])
    # A handset puts b in a's circle, and few in a circle are handed one, unless many share it anyway.
    crowd = 1 + pairs["crowd"].to_numpy(float)
    handed = np.minimum(_HANDED_ON * crowd**3, crowd)
    by_handset = ratio(1) - np.logaddexp(0, ratio(_CIRCLES[0][0])) + np.log(_KEEPS_HANDSET * numbers / handed)
    called = np.log(_CALLED_EACH_OTHER) * (summed(other == old) > 0)
    return (
        np.where(np.isnan(crowd), by_contacts, np.logaddexp(by_contacts, np.nan_to_num(by_handset))) + called
    )


def _shared_out(a: np.ndarray, b: np.ndarray, evidence: np.ndarray, numbers: int) -> np.ndarray:
    """Posterior log-odds, where a number has one successor and one predecessor at most.

    Rivals discount each other by belief propagation, while the share of numbers that change is fitted.
    """
    changes, free = _MOST_CHANGES, np.ones(len(a))
    for _ in range(20):
        odds = np.exp(np.clip(evidence + np.log(changes / numbers), -50, 25))
        claim = odds / (1 + np.bincount(a, odds * free)[a] - odds * free)
        free = 1 / (1 + np.bincount(b, claim)[b] - claim)
        log_odds = np.log(claim * free)
        changes = min((expit(log_odds).sum() + 1) / (numbers + 1 / _MOST_CHANGES), _MOST_CHANGES)
    return log_odds


def _reasons(pairs: pd.DataFrame, records: Records, calls: pd.DataFrame, contacts: pd.DataFrame) -> list[str]:
    a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()
    heard = calls.groupby("who")["seconds"].agg(["min", "max"])
    knows = csr_array((np.ones(len(contacts), np.int32), (contacts["who"], contacts["other"])))
    pairs = pairs.assign(shared=knows[a].multiply(knows[b]).sum(axis=1), known=knows[a].sum(axis=1))
    ends, starts = (
        heard.loc[who, end].to_numpy("datetime64[s]").tolist() for who, end in ((a, "max"), (b, "min"))
    )
    reasons = []
    for pair, end, start in zip(pairs.to_dict("records"), ends, starts, strict=True):
        taken = []
        if pair["shared"]:
            taken += [
                f"{pair['shared']} of its {pair['known']} contacts"
                if pair["known"] > 1
                else "its one contact"
            ]
        if not np.isnan(pair["handset"]):
            taken += [f"its handset {records.titles[int(pair['handset'])]}"]
        since = f"{start.day} {start:%B}" + f" {start.year}" * (start.year != end.year)
        old, new = records.titles[[pair["a"], pair["b"]]]
        reasons.append(
            f"{old} fell silent on {end.day} {end:%B %Y}, "
            f"and from {since} {new} took up {' and '.join(taken)}"
        )
    return reasons
