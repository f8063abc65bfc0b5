"""What the names of columns, sheets and files usually mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tiefinder.loaders import vocabulary as v

# Usual names of a tie's two ends, the surest first.
END_NAMES = (
    ("source src", "target tgt trg dst dest destination"),
    ("from", "to"),
    ("sender", "receiver recipient"),
    ("caller", "callee called receiver recipient"),
    ("ego", "alter"),
    ("quelle von", "ziel nach zu an"),
    ("origen origem fuente de", "destino a para"),
    ("source origin", "cible destination"),
    ("subject", "object"),
    ("follower", "followee followed"),
    ("parent", "child"),
    ("payer", "payee"),
    ("u", "v"),
    ("i", "j"),
)
PERSON_WORDS = (
    "person people individual actor agent node vertex member user employee suspect student participant"
    " attendee respondent author director staff"
)
# Words that may stand beside the name of an end: `from_node_id`.
FILLERS = {"id", "name", "key", "label", "no", "nr", "number", "email", *PERSON_WORDS.split()}
NUMBERED_ENDS = (("1", "2"), ("a", "b"), ("one", "two"), ("x", "y"), ("first", "second"))
OTHER_PERSON_WORDS = "tie friend contact associate alter other partner knows colleague acquaintance related"
ID_NAMES = ("id", "key", "identifier", "uid", "pid")
NAME_NAMES = ("name", "fullname", "displayname", "label", "names", "nom", "nombre", "nome", "naam")
NAME_PARTS = (("firstname", "givenname", "forename", "first"), ("lastname", "surname", "familyname", "last"))

# By role in a list of ties, the surest name first.
ROLE_NAMES = {
    "kind": "kind tiekind tietype edgetype linktype relationtype relationshiptype relation relationship"
    " typeofrelationship natureofrelationship typeofconnection connectiontype howconnected howrelated"
    " type tie interaction",
    "weight": "weight tieweight edgeweight weights strength tiestrength count frequency freq value w",
    "time": "timestamp datetime date time unixtime unixts ts when year datum fecha",
    "start": "start startdate starttime startyear datestart datefrom fromdate fromyear validfrom since begin"
    " began started joined onset from",
    "end": "end enddate endtime endyear dateend dateto todate toyear validto until ended left terminus to",
    "directed": "directed",
}
# A name with several of these words takes the type that comes first.
TYPE_WORDS = {
    v.CONTACT_EVENT: "meeting call",
    v.EVENT: "event operation attack training conference incident attendance",
    v.FACILITY: "facility school mosque church temple synagogue religious prison camp venue education",
    v.ORGANIZATION: "organization organisation org company business firm employer club committee board party"
    " team institution university association lodge society department group affiliation membership",
    v.LOCATION: "location place city town address",
    v.FAMILY_GROUP: "family household",
    v.RESOURCE: "resource",
    v.KNOWLEDGE: "knowledge skill",
    v.TASK: "task function project",
}
PEOPLE_SHEET_WORDS = f"{PERSON_WORDS} attribute vertices roster element demographic"
NOTES_SHEET_WORDS = "note readme about codebook legend instruction metadata cover info changelog dictionary"
PLAIN_SHEET_WORDS = (
    "sheet tabelle feuil feuille hoja foglio blad planilha лист table data export tie edge edgelist link"
    " relation relationship connection network matrix adjacency list graph copy of final raw"
)
TOTAL = re.compile(r"((grand|sub|row|column) ?)?(totals?|sum|summe|gesamt)\b\W*(\d.*)?", re.IGNORECASE)


@lru_cache(maxsize=4096)
def words(name: str | None) -> tuple[str, ...]:
    """`FromNodeId`, `from_node_id` and `From node ID` have the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", (name or "")[:200]))
    return tuple(re.findall(r"\d+|[^\W\d_]+", spaced.casefold()))


def squeezed(name: str | None) -> str:
    """Without spaces, punctuation, or a unit in brackets."""
    return "".join(words(re.sub(r"(?<=.)[(\[].*", "", (name or "")[:200])))


def singular(word: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<=ch)es$|(?<![su])s$", "", re.sub(r"(?<=..)ies$", "y", word))


def mentions(name: str | None, listed: str) -> bool:
    return any({word, singular(word)} & set(listed.split()) for word in words(name))


def _core(name: str | None) -> str:
    core = "".join(word for word in words(name) if word not in FILLERS)
    # In one letter case, words run together: FROMNODEID.
    return re.sub(r"(?<=..)(node)?(id|name)?$", "", core, count=1)


def find_ends(names: Sequence[str | None]) -> tuple[int, int] | None:
    """The positions of the two columns that are named as the ends of a tie."""
    # `source` and `source_id` come before `source_name`.
    order = sorted(range(len(names)), key=lambda at: bool({"name", "label"} & set(words(names[at]))))
    cores = {_core(names[at]): at for at in reversed(order)}
    for sides in END_NAMES:
        one, other = ([cores[word] for word in side.split() if word in cores] for side in sides)
        if one and other:
            return one[0], other[0]
    return _numbered_ends(names, order)


def _numbered_ends(names: Sequence[str | None], order: list[int]) -> tuple[int, int] | None:
    spelled = {squeezed(names[at]): at for at in order}
    stems = [*sorted(FILLERS - {"email", "no", "nr", "number"}), "personne", "persona", "character", "party"]
    for first, second in NUMBERED_ENDS:
        for form in ("{0}{1}", "{0}{1}id", "{0}id{1}", "{1}{0}", "{0}{1}name"):
            for stem in stems:
                if (one := form.format(stem, first)) in spelled and (
                    other := form.format(stem, second)
                ) in spelled:
                    return spelled[one], spelled[other]
    return None


def is_end_name(name: str | None) -> bool:
    return _core(name) in " ".join(side for sides in END_NAMES[:4] for side in sides).split()


def is_id_name(name: str | None) -> bool:
    return squeezed(name) in ID_NAMES or (squeezed(name).endswith("id") and _is_person(squeezed(name)[:-2]))


def is_name_name(name: str | None) -> bool:
    return squeezed(name) in NAME_NAMES or _is_person(squeezed(name).removesuffix("name"))


def _is_person(word: str) -> bool:
    return singular(word) in PERSON_WORDS.split()


def is_key_name(name: str | None) -> bool:
    return is_id_name(name) or is_name_name(name)


def is_person_name(name: str | None) -> bool:
    return is_key_name(name) and squeezed(name) not in ID_NAMES


def is_other_person_name(name: str | None) -> bool:
    return _core(name) in OTHER_PERSON_WORDS.split() and squeezed(name) != "tie"


def role_of(name: str | None) -> str | None:
    return next((role for role, listed in ROLE_NAMES.items() if squeezed(name) in listed.split()), None)


def role_rank(name: str) -> int:
    """Where two columns could have one role, the one with the lower rank gets it."""
    role = role_of(name)
    return ROLE_NAMES[role].split().index(squeezed(name)) if role else 0


def type_mentioned(name: str | None) -> str | None:
    return next((type_ for type_, listed in TYPE_WORDS.items() if mentions(name, listed)), None)


def group_type(name: str | None) -> str | None:
    """The type of the groups in a column called `company` or `event_id`, but not `company_size`."""
    return next((t for t, listed in TYPE_WORDS.items() if singular(_core(name)) in listed.split()), None)


def is_known_name(name: str | None) -> bool:
    parts = (part for names in NAME_PARTS for part in names)
    tests = (is_key_name, is_end_name, is_other_person_name, role_of, group_type)
    return any(test(name) for test in tests) or squeezed(name) in ("alias", "sameas", *parts)


def sheet_kind(name: str) -> str | None:
    """`3 Communication Ties` holds COMMUNICATION. `Sheet1` and `Wave 2` name no kind."""
    plain = [*PLAIN_SHEET_WORDS.split(), *v.PERIOD_WORDS]
    unnumbered = words(re.sub(r"^\s*\d+[a-z]?\b", "", name))
    kept = [
        word for word in unnumbered if not word.isdigit() and not {word, word.removesuffix("s")} & set(plain)
    ]
    return v.kind_name(" ".join(kept)) or None


def is_period_name(name: str) -> bool:
    return bool(re.fullmatch(rf"({'|'.join(v.PERIOD_WORDS)})?\d+(q\d)?", squeezed(name)))


def is_notes_name(name: str) -> bool:
    return singular(squeezed(name).rstrip("0123456789").removeprefix("data")) in NOTES_SHEET_WORDS.split()
