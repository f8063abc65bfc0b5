"""How far two records' attributes agree, and how often strangers' do. splink does both."""

import logging
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tiefinder.jobs.linkage.fields import SORTS, Field, identifier_scheme
from tiefinder.model.sparse.ranges import crossed, leading, spread, starts
from tiefinder.model.sparse.threads import spans

# Where either record lacks the field. Levels otherwise run from 0, a conflict, up to the same value.
UNKNOWN = -1
_RANDOM_PAIRS = 300_000
_PAIRS_AT_ONCE = 1_000_000
# The most records that a sort's usual chance of agreement may stand for, beside those that were counted.
_MOST_IMAGINED = 10_000


class Attributes:
    """A record with several values in a field is several rows, each with one of them."""

    def __init__(self, fields: list[Field], count: int) -> None:
        self.fields = fields
        held = [np.bincount(field.rows["entity"], minlength=count) for field in fields]
        rows = np.max([np.ones(count, int), *held], axis=0)
        self._starts, (entity, turn) = starts(rows), spread(rows)
        # For each field, the place among its values of each row's, or -1.
        self._places = [
            np.where(n[entity], starts(n)[entity] + turn % np.maximum(n, 1)[entity], -1).astype("i4")
            for n in held
        ]
        self._chances = [_chances(field) for field in fields]
        self._schemes = {
            at: _schemes(each, count) for at, each in enumerate(fields) if each.sort == "identifier"
        }
        self.by_chance: list[np.ndarray] = []
        if fields:
            self._start_splink()

    def compare(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For (m, 2) pairs: the (m, fields) best levels, and the place of a value in common, or -1."""
        levels = np.full((len(pairs), len(self.fields)), UNKNOWN, np.int8)
        shared = np.full(levels.shape, -1, np.int32)
        for span in spans(len(pairs), _PAIRS_AT_ONCE) if levels.size else ():
            pair, left, right = crossed(self._starts, *pairs[span].T)
            found, firsts = self._predict(left, right), np.flatnonzero(leading(pair))
            levels[span] = np.maximum.reduceat(found, firsts)
            for at, field in enumerate(self.fields):
                is_same = found[:, at] == len(SORTS[field.sort].levels) - 1
                shared[span, at] = np.maximum.reduceat(np.where(is_same, self._places[at][left], -1), firsts)
        for at, schemes in self._schemes.items():
            is_comparable = schemes[pairs[:, 0]] & schemes[pairs[:, 1]] > 0
            levels[~is_comparable & (shared[:, at] < 0), at] = UNKNOWN
        return levels, shared

    def chance_of(self, at: int, places: np.ndarray) -> np.ndarray:
        """That a stranger has these values of the field."""
        return self._chances[at][places]

    def _start_splink(self) -> None:
        import duckdb
        from splink import DuckDBAPI, Linker, SettingsCreator

        # Nothing is downloaded, and nobody's data is spilled into the working folder.
        limits: dict[str, Any] = {"temp_directory": "", "autoinstall_known_extensions": False}
        self._database = DuckDBAPI(duckdb.connect(config=limits))
        columns = {
            f"f{at}": pa.array(field.rows["value"].array.take(places, allow_fill=True))
            for at, (field, places) in enumerate(zip(self.fields, self._places, strict=True))
        }
        table = pa.table({"unique_id": np.arange(self._starts[-1]), **columns})
        comparisons = [_comparison(f"f{at}", field.sort) for at, field in enumerate(self.fields)]
        settings = SettingsCreator("dedupe_only", comparisons)
        logging.getLogger("splink").setLevel(logging.ERROR)
        self._linker = Linker(
            self._database.register(table), settings, log_level=None, validate_settings=False
        )
        self._linker.training.estimate_u_using_random_sampling(_RANDOM_PAIRS, seed=1, num_chunks=1)
        for field, found in zip(
            self.fields, self._linker.misc.save_model_to_json()["comparisons"], strict=True
        ):
            seen = np.array([level.get("u_probability", 0) for level in found["comparison_levels"][:0:-1]])
            usual = np.array([u for _, _, u in reversed(SORTS[field.sort].levels.values())])
            sampled = min(len(field.rows) ** 2 / 2, _RANDOM_PAIRS * (len(field.rows) / len(table)) ** 2)
            # Among few records, the duplicates themselves are much of a random sample.
            trust = sampled / (sampled + 20_000)
            self.by_chance.append(trust * seen + (1 - trust) * usual)

    def _predict(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        asked = pd.DataFrame({"match_key": np.arange(len(left)), "join_key_l": left, "join_key_r": right})
        pairs = self._database.register(asked)
        self._linker.table_management.register_blocked_pairs_for_predict(pairs)
        predicted = self._linker.inference.predict(warning_mode="never")
        wanted = ", ".join(f"gamma_f{at}::tinyint" for at in range(len(self.fields)))
        found = predicted.as_duckdbpyrelation().order("match_key").select(wanted).fetchnumpy()
        for table in (predicted, pairs):
            table.drop_table_from_database_and_remove_from_cache(force_non_splink_table=True)
        return np.column_stack(list(found.values()))


def _comparison(column: str, sort: str) -> Any:
    from splink import ColumnExpression
    from splink import comparison_level_library as level
    from splink.comparison_library import CustomComparison

    def where(condition: str) -> Any:
        return level.CustomLevel(condition.format(a=f"{column}_l", b=f"{column}_r"))

    def begins_alike(length: int) -> Any:
        return level.ExactMatchLevel(ColumnExpression(column).substr(1, length))

    def known_to(length: int) -> Any:
        return level.And(where(f"least(length({{a}}), length({{b}})) = {length}"), begins_alike(length))

    # Jaro's measure is far quicker than an edit distance, and rules out most pairs.
    slip = level.And(level.JaroLevel(column, 0.66), level.DamerauLevenshteinLevel(column, 1))
    if sort == "birth":
        swapped = where("{a} = {b}[:4] || {b}[7:] || {b}[5:6]")
        slip = level.And(where("least(length({a}), length({b})) = 8"), level.Or(swapped, slip))
    if sort == "identifier":
        # Numbers are issued in turn, to twins or to companies that are formed together.
        slip = level.And(slip, where("{a}[:-2] <> {b}[:-2]"))
    if sort == "mail":
        # Two addresses that differ in a digit are two users'.
        digits = ColumnExpression(column).regex_extract(r"\d+")
        slip = level.And(slip, level.Or(level.ExactMatchLevel(digits), where("{a} || {b} !~ '.*[0-9].*'")))
    has_words = (
        where("least(length({a}), length({b})) > 4 AND {a} >= 'a'") if sort == "other" else where("true")
    )
    levels = {
        "same": level.ExactMatchLevel(column),
        "month": known_to(6),
        "year": known_to(4),
        "slip": slip,
        "close": where("abs({a}[:4]::int - {b}[:4]::int) <= 1"),
        "decade": where("abs({a}[:4]::int - {b}[:4]::int) <= 10"),
        "area": begins_alike(3),
        "near": level.And(has_words, level.JaroWinklerLevel(column, 0.92)),
        "like": level.JaroWinklerLevel(column, 0.8),
        "other": level.ElseLevel(),
    }
    return CustomComparison([level.NullLevel(column), *(levels[name] for name in SORTS[sort].levels)], column)


def _chances(field: Field) -> np.ndarray:
    """For each of its values, leaving out the two records that are compared."""
    values = field.rows["value"]
    codes = pd.factorize(values)[0]
    usual = np.full(len(values), SORTS[field.sort].usual)
    if field.sort == "birth":
        usual *= np.select([values.str.len().to_numpy(int) == length for length in (4, 6)], [365, 30], 1)
    imagined = np.minimum(0.5 / usual, _MOST_IMAGINED)
    others = np.maximum(np.bincount(codes)[codes] - 2, 0)
    return ((others + usual * imagined) / (len(values) + imagined)).astype(np.float32)


def _schemes(field: Field, count: int) -> np.ndarray:
    """A bit for each scheme of identifier that a record has: a passport does not contradict a tax number."""
    codes, headings = pd.factorize(field.rows["heading"])
    bits = 1 << pd.factorize(pd.Index(map(identifier_scheme, headings)))[0] % 62
    schemes = np.zeros(count, np.int64)
    np.bitwise_or.at(schemes, field.rows["entity"].to_numpy(), bits[codes])
    return schemes
