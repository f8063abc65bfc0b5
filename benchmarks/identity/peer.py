"""splink, given columns, comparisons and blocking rules by hand. It has a process of its own, to be timed.

python peer.py SETUP OUTPUT PEOPLE...
"""

import sys
from dataclasses import dataclass
from typing import Any

import pandas as pd
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on


@dataclass(frozen=True)
class Setup:
    comparisons: list[Any]
    # Each of these is a list of rules, and a rule is the columns that must be equal.
    blocking: list[str]
    sure: list[str]
    training: list[str]
    # The share of the true pairs that the `sure` rules are thought to find.
    recall: float


def exact(*columns: str) -> list[Any]:
    return [cl.ExactMatch(column).configure(term_frequency_adjustments=True) for column in columns]


def typed(*columns: str) -> list[Any]:
    each = (cl.LevenshteinAtThresholds(column, [1, 2]) for column in columns)
    return [comparison.configure(term_frequency_adjustments=True) for comparison in each]


NAMES = [cl.NameComparison("given_name"), cl.NameComparison("surname")]
SETUPS = {
    "febrl": Setup(
        [
            *NAMES,
            *typed("date_of_birth", "postcode", "address_1", "address_2", "suburb"),
            *exact("street_number", "state"),
        ],
        blocking=["given_name", "surname", "date_of_birth", "postcode", "address_1", "suburb"],
        sure=["given_name surname date_of_birth", "address_1 postcode"],
        training=["date_of_birth", "postcode"],
        recall=0.7,
    ),
    "historical": Setup(
        [*NAMES, *typed("dob", "postcode"), *exact("birth_place", "occupation")],
        blocking=[
            "given_name surname",
            "surname dob",
            "given_name dob",
            "postcode",
            "dob birth_place",
            "surname birth_place",
            "given_name birth_place",
            "surname occupation",
        ],
        sure=["given_name surname dob", "surname postcode", "dob postcode"],
        training=["given_name surname", "dob"],
        recall=0.6,
    ),
    "sources": Setup(
        NAMES,
        blocking=["given_name", "surname"],
        sure=["given_name surname"],
        training=["given_name", "surname"],
        recall=0.45,
    ),
    "crowd": Setup(
        [
            *NAMES,
            *typed("date_of_birth", "phone"),
            cl.JaroWinklerAtThresholds("address", [0.97]),
            *exact("passport"),
        ],
        blocking=[
            "passport",
            "phone",
            "surname date_of_birth",
            "given_name date_of_birth",
            "address date_of_birth",
            "surname address",
            "given_name address",
        ],
        sure=["given_name surname date_of_birth", "passport"],
        training=["passport", "given_name date_of_birth"],
        recall=0.5,
    ),
}


def people_in(path: str) -> pd.DataFrame:
    people = pd.read_csv(path, dtype=str)
    if "name" in people:
        words = people.pop("name").str.split()
        people = people.assign(given_name=words.str[0], surname=words.str[-1].where(words.str.len() > 1))
    return people


def rules(listed: list[str]) -> list[Any]:
    return [block_on(*rule.split()) for rule in listed]


def link(setup: Setup, output: str, paths: list[str]) -> None:
    database = DuckDBAPI()
    settings = SettingsCreator(
        link_type="dedupe_only" if len(paths) == 1 else "link_only",
        unique_id_column_name="id",
        comparisons=setup.comparisons,
        blocking_rules_to_generate_predictions=rules(setup.blocking),
        retain_matching_columns=False,
    )
    linker = Linker([database.register(people_in(path)) for path in paths], settings, log_level="ERROR")
    linker.training.estimate_probability_two_random_records_match(rules(setup.sure), setup.recall)
    linker.training.estimate_u_using_random_sampling(max_pairs=2e6, seed=0)
    for rule in rules(setup.training):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    pairs = linker.inference.predict(threshold_match_probability=0.1).as_duckdbpyrelation()
    pairs.project("id_l AS a_id, id_r AS b_id, match_probability AS score").write_csv(output)


if __name__ == "__main__":
    link(SETUPS[sys.argv[1]], sys.argv[2], sys.argv[3:])
