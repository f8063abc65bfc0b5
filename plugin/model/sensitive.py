"""English words for race, ethnicity, religion, sex, sexual orientation and health.

Two people's sharing one of these must not become a reason to suspect a tie between them.
"""

import re

# Whole words only: `Essex` and `trace` are innocent.
_WORDS = """
    race races racial caste castes tribe tribal ancestry indigenous aboriginal hispanic latino latina latinx
    caucasian nonwhite bame faith faiths creed sect sects sectarian muslim muslims moslem islam sunni shia
    shiite sufi salafi christians christianity catholic catholics protestant protestants evangelical mormon
    jew jews jewish judaism hindu hindus hinduism sikh sikhs buddhist buddhists buddhism atheist atheists
    sex sexes male males female females pronoun pronouns intersex nonbinary gay lesbian queer
    medical medication medications illness illnesses disease diseases disorder disorders disabled handicap
    handicapped hiv cancer diabetes diabetic pregnant pregnancy allergy allergies addiction ptsd autism
    autistic bipolar epilepsy asthma dementia vaccinated vaccination symptom symptoms
"""
# Beginnings of words, which also catch names run together, such as `ethnicgroup`.
_STEMS = r"""
    ethnic ethno religio gender transgender sexual (homo|hetero|bi|a|pan|trans)sexual lgbt health(?!care)
    mentalhealth medicalh medicalc disabilit diagnos[ei][sd] psychiatr schizophren
    blood(type|group) skin(colou?r|tone) birthsex biologicalsex
"""
# These have other senses, so they count in running text or as a whole name, but not in `black_list`.
_AMBIGUOUS = """
    black white asian african arab arabs roma kurd kurdish christian islamic orthodox denomination orientation
    trans straight man men woman women boy girl he she him his her hers himself herself mr mrs ms miss
    ill sick depression depressed anxiety aids mental blind deaf
"""

_PLAIN = frozenset(_WORDS.split())
_ANY = _PLAIN | frozenset(_AMBIGUOUS.split())
_STEM = re.compile("|".join(_STEMS.split()))
_PHRASE = re.compile(r"\b(blood (type|group)|skin (colou?r|tone)|non binary|mental (state|condition))\b")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def words_of(name: str) -> list[str]:
    """The words of a name in any spelling: `ethnicGroup`, `ETHNIC_GROUP` or `Ethnic group`."""
    return re.findall(r"[^\W\d_]+|\d+", _CASE_CHANGE.sub(" ", name).casefold())


def is_sensitive(name: str) -> bool:
    """Whether a property or relation of this name tells race, religion, sex, orientation or health."""
    words = [word for word in words_of(name) if word not in ("is", "has")]
    return (
        any(map(_is_plainly_sensitive, words))
        or _is_plainly_sensitive(name.casefold())
        or _PHRASE.search(" ".join(words)) is not None
        or (len(words) == 1 and words[0] in _ANY)
    )


def is_sensitive_value(value: str) -> bool:
    """Whether a short value says nothing else: `Sunni Muslim` does, `Ministry of Health` does not."""
    words = words_of(value)
    return any(map(_is_plainly_sensitive, words)) and all(map(is_sensitive_keyword, words))


def is_sensitive_keyword(word: str) -> bool:
    return word in _ANY or _STEM.match(word) is not None


def _is_plainly_sensitive(word: str) -> bool:
    return word in _PLAIN or _STEM.match(word) is not None
