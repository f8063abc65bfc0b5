"""Invented towns as Turtle in the PIT vocabulary: households, and circles of friends who share a craft."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations, count
from random import Random

from tiefinder.jobs.demo import names
from tiefinder.jobs.demo.truth import Truth
from tiefinder.loaders.rdf.namespaces import PIT, RDFS
from tiefinder.loaders.vocabulary import COLLEAGUE, CONGREGATE, FAMILY

NAMESPACE = "http://example.org/tiefinder-demo/"
HEADER = f"""# Invented data for the tiefinder demo. Every person, group and place here is fictional.
@prefix : <{NAMESPACE}> .
@prefix pit: <{PIT}> .
@prefix rdfs: <{RDFS}> .
"""
HOUSEHOLDS_A_TOWN, CIRCLES_A_TOWN = 5, 3
# How likely two people are to be in contact, by the closest thing that they share.
CONTACT_IN_CIRCLE, CONTACT_IN_TOWN, CONTACT_IN_CRAFT = 0.7, 0.03, 0.02


@dataclass(frozen=True)
class Circle:
    town: str
    craft: str
    society: str
    haunt: str


@dataclass(frozen=True)
class Resident:
    id: str
    name: str
    born: date


def birth_date(random: Random) -> date:
    return date(1950, 1, 1) + timedelta(days=random.randrange(50 * 365))


class Towns:
    def __init__(self, random: Random, truth: Truth, surnames: list[str]) -> None:
        self._random, self._truth, self._surnames = random, truth, iter(surnames)
        self._lines, self._numbers = [HEADER], count(1)
        self._circle_of: dict[str, Circle] = {}
        self.residents: list[Resident] = []

    def turtle(self) -> str:
        towns = [self._circles(town.replace("-", " ")) for town in names.TOWNS]
        for circles in towns:
            for _ in range(HOUSEHOLDS_A_TOWN):
                self._household(circles, self._random.choice(towns))
        for first, second in combinations(self._circle_of, 2):
            if self._random.random() < self._chance_of_contact(first, second):
                self._truth.contacts.append((NAMESPACE + first, NAMESPACE + second))
        return "\n".join(self._lines) + "\n"

    def _new(self, stem: str, class_: str, said: str) -> str:
        key = f"{stem}{next(self._numbers)}"
        self._lines.append(f":{key} a pit:{class_} ; {said} .")
        return key

    def _join(self, kind: str, group: str, person: str, statement: str) -> None:
        if self._truth.join(kind, group, [NAMESPACE + person]):
            self._lines.append(f"{statement} .")

    def _circles(self, town: str) -> list[Circle]:
        crafts = self._random.sample(names.CRAFTS, CIRCLES_A_TOWN)
        haunts = self._random.sample(names.HAUNTS, CIRCLES_A_TOWN)
        circles = []
        for craft, haunt in zip(crafts, haunts, strict=True):
            title = f"{town} {craft.capitalize()} {self._random.choice(names.SOCIETIES)}"
            society = self._new("society", "Organization", f'rdfs:label "{title}"')
            facility = self._new("haunt", "Facility", f'pit:facility_name "{town} {haunt}"')
            circles.append(Circle(town, craft, society, facility))
        return circles

    def _household(self, circles: list[Circle], far_circles: list[Circle]) -> None:
        surname, usual = next(self._surnames), self._random.choice(circles)
        household = self._new("household", "Married", f'rdfs:label "The {surname} household"')
        for position, first_name in enumerate(
            self._random.sample(names.FIRST_NAMES, self._random.randint(2, 6))
        ):
            circle = usual if self._random.random() < 0.4 else self._random.choice(circles)
            person = self._person(f"{first_name} {surname}", circle)
            role = ("Husband", "Wife", "child")[min(position, 2)]
            self._join(FAMILY, household, person, f":{household} pit:{role} :{person}")
            self._habits(person, ((circle, 0.9), (usual, 0.25), (self._random.choice(far_circles), 0.04)))

    def _person(self, name: str, circle: Circle) -> str:
        pastimes = " and ".join(self._random.sample(names.PASTIMES, 2))
        craft = circle.craft if self._random.random() < 0.8 else self._random.choice(names.CRAFTS)
        biography = f"Took up {craft} in {circle.town}. Fond of {pastimes}."
        born = birth_date(Random(name))
        person = self._new(
            "person", "Person", f'pit:name "{name}" ; pit:DOB "{born}" ; pit:description "{biography}"'
        )
        self.residents.append(Resident(NAMESPACE + person, name, born))
        self._circle_of[person] = circle
        return person

    def _habits(self, person: str, chances: tuple[tuple[Circle, float], ...]) -> None:
        for circle, chance in chances:
            if self._random.random() < chance:
                self._join(COLLEAGUE, circle.society, person, f":{person} pit:affiliation :{circle.society}")
            if self._random.random() < chance:
                self._join(CONGREGATE, circle.haunt, person, f":{person} pit:used_facility :{circle.haunt}")

    def _chance_of_contact(self, first: str, second: str) -> float:
        one, other = self._circle_of[first], self._circle_of[second]
        if one is other:
            return CONTACT_IN_CIRCLE
        return CONTACT_IN_TOWN if one.town == other.town else CONTACT_IN_CRAFT * (one.craft == other.craft)
