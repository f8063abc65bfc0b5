"""The usual English names in a graph, from which `init` makes its first guesses."""

from tiefinder.loaders import vocabulary as terms
from tiefinder.model.attributes.lexicon import words_of

PERSON = "person people persons persona personne individual human"
ROLE = (
    "user employee officer member customer client author actor suspect subject contact student researcher"
    " scientist player character politician director staff agent account profile"
)
KEY = "id uuid guid uid key identifier uri iri code"
NUMBER = "no nr num number ref"
PHONE = "phone mobile tel telephone"
NAME = "name fullname displayname label title caption screenname username surname lastname"
WEIGHT = "weight strength count frequency times"
TIME = "time timestamp date datetime since when at on start created"
NOT_A_TIE = "predicted prediction similar similarity same duplicate alias recommended suggested"
TIE_KINDS = {
    terms.FAMILY: "family married spouse wife husband parent father mother child sibling brother sister",
    terms.CONTACT: "called calls call phoned emailed messaged texted contacted met",
}
# By the group's label.
GROUP_KINDS = {
    terms.COLLEAGUE: (
        "organization organisation org company corporation firm business employer institution agency"
        " department team group club party board committee gang cell unit band university school project"
    ),
    terms.CONGREGATE: "facility venue building office site camp prison hotel gym event meeting conference",
    terms.SHARED_LOCATION: "location place address postcode street neighbourhood neighborhood village town",
    terms.FAMILY: "family household marriage",
}
WORKING_TOGETHER = (
    "works worked work employed employs member officer acted directed wrote authored author plays"
)


def mentions(name: str, words: str) -> bool:
    """Whether any word of a name such as `personId` or `WORKS_AT`, or the whole of it, is among these."""
    own = words_of(name)
    return not {*own, "".join(own)}.isdisjoint(words.split())


def place_among(name: str, words: str) -> int:
    """Where the whole name is among these words, or else after them all."""
    listed = [*words.split(), "".join(words_of(name))]
    return listed.index(listed[-1])


def kind_named(name: str, kinds: dict[str, str]) -> str | None:
    return next((kind for kind, words in kinds.items() if mentions(name, words)), None)
