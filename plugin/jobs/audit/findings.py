"""The checks by name, in the order shown, and what to do about each."""

from typing import NamedTuple

UNFINISHED = "unfinished load"
NO_KEY = "no key"
SHARED_KEY = "shared key"
DUPLICATE = "likely duplicate"
COMMON_NAME = "common name"
INCONSISTENT = "inconsistent type"
UNTYPED = "untyped"
UNDECLARED = "undeclared"
SELF_TIE = "self-tie"
LARGE_GROUP = "large group"
DOMINANT_GROUP = "dominant group"
HUB = "hub"
NO_TIES = "no ties"

ADVICE = {
    UNFINISHED: "Nothing can be scored until you load the source again or remove it.",
    NO_KEY: "These people are left out. Give them the key, or name another under [graph] in tiefinder.toml.",
    SHARED_KEY: "`score` refuses these. Make the keys unique, or name another key in tiefinder.toml.",
    DUPLICATE: "One person under two ids splits their ties, and makes a false lead. Merge those who are one.",
    COMMON_NAME: "Such a name alone proposes no duplicate. If it stands for an unknown person, ignore this.",
    INCONSISTENT: "A group taken for a person makes false ties. Correct the data, or how it is read.",
    UNTYPED: "These count as neither people nor groups. Give those that matter a type in the source.",
    UNDECLARED: "A tie names these, but no list of entities does. Look for a misspelt id or a missing row.",
    SELF_TIE: "The model ignores these. Each may be a slip for another person, or come from a wrong merge.",
    LARGE_GROUP: "These make no ties, and stay as evidence. To expand them, raise the limits under [ties].",
    DOMINANT_GROUP: "If their members need not know each other, set [ties] max_group_size below their size.",
    HUB: "A nominee, switchboard, agent or mass address joins strangers. If this is one, mute it.",
    NO_TIES: "Their leads rest only on attributes and groups. Look for a missing or split record.",
}


class Finding(NamedTuple):
    check: str
    subject: str
    detail: str
