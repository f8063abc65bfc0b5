"""An invented registry with the size, shape and layout of ICIJ's Offshore Leaks database."""

from pathlib import Path

import numpy as np
import pandas as pd
from harness import Plan, command, fresh_workspace, report_alone
from inputs import SYLLABLES

COMPANIES, OFFICERS, ADDRESSES, AGENTS = 810_000, 770_000, 395_000, 25_000
SEATS, OWNED, HOMES = 1_500_000, 50_000, 480_000
# The companies of the largest agents, and of the offices at which they register them.
LARGEST_AGENTS = (40_000, 40_000, 20_000, 10_000, 5000)
# Most officers, companies and addresses keep to circles of about this many companies.
CIRCLE = 8
COUNTRIES = [(f"{each.title()}land", f"X{each[:2].upper()}") for each in SYLLABLES]
LEAK = {
    "sourceID": "Invented Papers",
    "valid_until": "The invented data is current through 2015",
    "note": None,
}


def run(plan: Plan) -> None:
    folder = write_registry(plan.scratch / "registry", plan)
    loads = []
    for _ in range(plan.repeats):
        with fresh_workspace(plan, start=False) as workspace:
            loads.append(command(workspace, "loaders", "ingest", folder))
            entities = workspace.query("MATCH (n:TiefinderEntity) RETURN count(n)").iloc[0, 0]
            facts = workspace.query("MATCH ()-[r]->() RETURN count(r)").iloc[0, 0]
    work = f"First load of a registry: {entities:,} entities and {facts:,} relationships"
    report_alone(work, [each.seconds for each in loads])
    report_alone("Its memory", [each.gigabytes for each in loads], " GB")


def write_registry(folder: Path, plan: Plan) -> Path:
    rng = np.random.default_rng(0)
    companies, officers, addresses, agents = (
        first + np.arange(plan.sized(count))
        for first, count in (
            (10_000_000, COMPANIES),
            (12_000_000, OFFICERS),
            (14_000_000, ADDRESSES),
            (11_000_000, AGENTS),
        )
    )

    def pick(choices: list, count: int) -> np.ndarray:
        return np.array(choices, dtype=object)[rng.integers(len(choices), size=count)]

    def words(count: int) -> pd.Series:
        return pd.Series(pick(SYLLABLES, count) + pick(SYLLABLES, count) + pick(SYLLABLES, count)).str.title()

    def days(count: int, share: float, first: str = "1990", last: str = "2008") -> np.ndarray:
        texts = list(pd.date_range(first, last).strftime("%d-%b-%Y").str.upper())
        return np.where(rng.random(count) < share, pick(texts, count), None)

    def countries(count: int) -> dict[str, np.ndarray]:
        return dict(zip(("countries", "country_codes"), pick(COUNTRIES, count).T, strict=True))

    def near(these: np.ndarray, among: np.ndarray, others: np.ndarray) -> np.ndarray:
        """For each of these, one of `others` in its own circle, or now and then anywhere."""
        circles = len(companies) // CIRCLE
        own = (these - among[0]) * circles // len(among)
        circle = np.where(rng.random(len(these)) < 0.95, own, rng.integers(circles, size=len(these)))
        return others[((circle + rng.random(len(these))) * len(others) / circles).astype(int)]

    def facts(
        starts: np.ndarray, ends: np.ndarray, type_: str, links: list[str], dated: float = 0
    ) -> pd.DataFrame:
        count = len(starts)
        columns = {
            "node_id_start": starts,
            "node_id_end": ends,
            "rel_type": type_,
            "link": pick(links, count),
        }
        times = {"start_date": days(count, dated), "end_date": days(count, dated / 3, "2009", "2015")}
        return pd.DataFrame(columns | {"status": None} | times | {"sourceID": LEAK["sourceID"]})

    served = rng.permutation(companies)[: len(companies) * 2 // 3]
    largest = np.repeat(np.arange(len(LARGEST_AGENTS)), [plan.sized(each) for each in LARGEST_AGENTS])
    small = (len(agents) * rng.random(len(served) - len(largest)) ** 2).astype(int)
    offices = np.append(addresses[largest], near(served[len(largest) :], companies, addresses))
    registered = slice(len(served) * 4 // 5)
    seats, owners = rng.choice(officers, plan.sized(SEATS)), rng.choice(companies, plan.sized(OWNED))
    residents = rng.permutation(officers)[: plan.sized(HOMES)]
    roles, address = (
        ["shareholder of", "director of", "beneficiary of", "secretary of"],
        ["registered address"],
    )
    relationships = [
        facts(seats, near(seats, officers, companies), "officer_of", roles, 0.5),
        facts(owners, near(owners, companies, companies), "officer_of", roles[:1], 0.5),
        facts(agents[np.append(largest, small)], served, "intermediary_of", ["intermediary of"]),
        facts(served[registered], offices[registered], "registered_address", address),
        facts(residents, near(residents, officers, addresses), "registered_address", address),
    ]
    count = len(companies)
    firms, places = words(count) + " " + words(count) + " Ltd", countries(count)
    streets = (
        pd.Series(rng.integers(1, 200, len(addresses))).astype(str) + " " + words(len(addresses)) + " Row"
    )
    tables = {
        "nodes-entities": {
            "node_id": companies,
            "name": firms,
            "original_name": firms,
            "former_name": None,
            "jurisdiction": places["country_codes"],
            "jurisdiction_description": places["countries"],
            "company_type": pick(["Standard Company", *[None] * 5], count),
            "address": np.where(rng.random(count) < 0.35, words(count) + " House", None),
            "internal_id": np.where(rng.random(count) < 0.5, np.arange(count).astype(str), None),
            "incorporation_date": days(count, 0.95),
            "inactivation_date": days(count, 0.2, "2009", "2015"),
            "struck_off_date": days(count, 0.4, "2009", "2015"),
            "dorm_date": None,
            "status": pick(["Active", "Defaulted", None, None], count),
            "service_provider": pick(["Invented Trust", None], count),
            "ibcRUC": None,
            **dict(reversed(countries(count).items())),
        },
        "nodes-officers": {
            "node_id": officers,
            "name": words(len(officers)) + " " + words(len(officers)),
            **countries(len(officers)),
        },
        "nodes-addresses": {
            "node_id": addresses,
            "address": streets,
            "name": None,
            **countries(len(addresses)),
        },
        "nodes-intermediaries": {
            "node_id": agents,
            "name": words(len(agents)) + " Agents Ltd",
            "status": "ACTIVE",
            "internal_id": np.arange(len(agents)),
            "address": None,
            **countries(len(agents)),
        },
    }
    folder.mkdir(exist_ok=True)
    for name, columns in tables.items():
        pd.DataFrame(columns | LEAK).to_csv(folder / f"{name}.csv", index=False)
    pd.concat(relationships).to_csv(folder / "relationships.csv", index=False)
    return folder
