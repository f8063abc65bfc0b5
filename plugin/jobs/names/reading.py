"""Taking a name apart: its words, and the titles, numbers, remarks and legal form around them."""

import re
from typing import NamedTuple

from anyascii import anyascii

from tiefinder.jobs.names.lists import legal_forms, listed
from tiefinder.phrases import APOSTROPHES, folded

MOST_WORDS = 12
# Put before a word that is a whole code, such as p001.
CODE = "#"
# Chinese and Korean, where each character is a syllable and no space parts them.
SYLLABLES = "\u3400-\u9fff\uac00-\ud7a3"
_LONGEST = 300

_PLAIN = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+")
_IRI = re.compile(r"^\w+://\S*[/#](?=[^/#])")
_CODE = re.compile(r"(?=.*\d)(?!.*[^\W\d_]{3})(?!.*[^\x00-\u052f]).*|\S*\d[^\d\s]+\d\S*")
_MAIL = re.compile(r"^([^\s@]+)@(\S+)$")
_ALSO = r"(?:alias|als\.?|a[./]?k[./]?a\.?|f[./]?k[./]?a\.?|formerly|also known as|t/a|d/?b/?a|@)"
_ALIAS = re.compile(rf"[(\[]\s*{_ALSO}[\s:]+([^)\]]*)[)\]]?|\s{_ALSO}\s(.*)", re.IGNORECASE)
_BETWEEN_ALIASES = re.compile(rf"[,;]|\s{_ALSO}\s|/", re.IGNORECASE)
_QUOTED = re.compile(r'["“]([^"”]*)["”]')
_REMARK = re.compile(r"[(\[]([^)\]]*)[)\]]")
_HUMP = re.compile(r"(?<=[a-z])(?<!Mc)(?<!Mac)(?=[A-Z])")
_SYLLABLE = re.compile(f"[{SYLLABLES}]")
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u00a0-\u00bf\u2000-\u2bff\u3000-\u303f،・]+")
# A lone digit among letters is a slip of the finger.
_ORDINAL, _NUMBER = re.compile(r"\d+(?:st|nd|rd|th)"), re.compile(r"(\d{2,}|\d$)")
# Abdul Rahman, Abd al-Rahman and Abdurrahman are one name.
_ABDUL = re.compile(r"\babd(?:[ -]?[aeou]l[ -]?(?!l?ah?\b)|[aeou]r[ -]?(?=r))(?=[a-z]{3})|عبد ?ال(?!له)")
_RESPELT = (
    (re.compile("ου"), "ou"),
    (re.compile("عبد ?الله"), "abdullah"),
    (re.compile(r"\bال(?=\w\w)"), "al "),
    (re.compile(r"\bبن\b"), "bin"),
)

_TITLES = (
    dict.fromkeys(listed("people", "titles"), "")
    | dict.fromkeys(listed("people", "men"), "man")
    | dict.fromkeys(listed("people", "women"), "woman")
)
_HONOURS, _RANKS, _PARTICLES, _LEADING, _GENERATIONS = (
    listed("people", name) for name in ("honours", "ranks", "particles", "leading", "generations")
)
_ROMAN, _LINKS = listed("any", "roman"), listed("organizations", "particles")
_SPECIAL = {*_TITLES, *_HONOURS, *_RANKS, *_PARTICLES, *_GENERATIONS, *_ROMAN}


class Notes(NamedTuple):
    """What a name says beside its words. Each is empty where it says nothing."""

    # Numbers and generations, which tell namesakes apart.
    marks: str = ""
    # As in 3rd Earl. Unlike a mark, it is often left out.
    ordinal: str = ""
    remark: str = ""
    # The remark and any aliases.
    aside: str = ""
    title: str = ""
    sex: str = ""
    form: str = ""


class Reading(NamedTuple):
    words: list[str]
    # A bit for each word that may be left out at no cost, such as van.
    minor: int = 0
    notes: Notes = Notes()


def read(name: str, of_people: bool) -> list[Reading]:
    """The name itself, then each alias that is written into it."""
    name = name[:_LONGEST].strip()
    if of_people and _PLAIN.fullmatch(name):
        text = name.lower()
        words = text.split()
        if _SPECIAL.isdisjoint(words) and "abd" not in text and not _ALIAS.search(text):
            return [Reading(words[:MOST_WORDS])]
    tail = _IRI.sub("", name)
    if _CODE.fullmatch(tail):
        return [Reading([CODE + name.lower()])]
    aliases = [each for found in _ALIAS.findall(tail) for each in _BETWEEN_ALIASES.split("".join(found))]
    own = _ALIAS.sub(" ", tail)
    if not of_people:
        return [_organization(each) for each in (own, *aliases)]
    own = _MAIL.sub(r"\1 (\2)", own)
    if _WORD.search(bare := _QUOTED.sub(" ", own)) and bare != own:
        aliases += [f"{each} {bare.split()[-1]}" for each in _QUOTED.findall(own)]
        own = bare
    return [_person(own, _words(" ".join(aliases))), *(_person(each, []) for each in aliases)]


def has_legal_form(name: str) -> bool:
    return bool(read(name, of_people=False)[0].notes.form)


def _words(text: str) -> list[str]:
    if " " not in text.strip():
        text = _HUMP.sub(" ", text)
    text = _APOSTROPHE.sub("", folded(text if text.isascii() else _SYLLABLE.sub(r" \g<0> ", text)))
    text = _ABDUL.sub("abdul ", text)
    for pattern, latin in () if text.isascii() else _RESPELT:
        text = pattern.sub(latin, text)
    words: list[str] = []
    for word in _WORD.findall(text):
        whole = word.isalpha() or _ORDINAL.fullmatch(word)
        words += [_ROMAN.get(word, word)] if whole else filter(None, _NUMBER.split(word))
    return words


def _person(text: str, aliases: list[str]) -> Reading:
    remark: list[str] = []
    if _WORD.search(bare := _REMARK.sub(" ", text)) and bare != text:
        text, remark = bare, _words(" ".join(_REMARK.findall(text)))
    surname, comma, given = text.partition(",")
    words = _words(surname)
    if comma:
        inverted = sum(word not in _PARTICLES for word in words) == 1
        words = _words(given) + words if inverted else words + _words(given)
    titles = []
    while len(words) > 1 and (words[0] in _TITLES or (words[0] in _RANKS and len(words) > 2)):
        titles.append(words.pop(0))
    marks = [
        _GENERATIONS.get(word, word) for word in words + remark if word.isdigit() or word in _GENERATIONS
    ]
    ordinals = [word for word in words if _ORDINAL.fullmatch(word)]
    titles += [word for word in words if word in _HONOURS]
    kept = [word for word in words if word not in _HONOURS and word not in ordinals]
    # Junior and Elder are names where little else is.
    if len(plain := [word for word in kept if word not in _GENERATIONS]) > 1:
        kept = plain
    kept = kept[:MOST_WORDS]
    minor = sum(1 << at for at, word in enumerate(kept[:-1]) if _is_minor(word, at, len(kept)))
    sex = max((_TITLES.get(title, "") for title in titles), default="")
    said = (" ".join(each) for each in (marks, ordinals, remark, remark + aliases, titles, [sex]))
    return Reading(kept, minor, Notes(*said))


def _is_minor(word: str, at: int, count: int) -> bool:
    if word in _RANKS:
        return at > 1
    # A single letter is more often an initial.
    return word in _PARTICLES and len(word) > 1 and (at > 0 or word not in _LEADING or count > 3)


def _organization(text: str) -> Reading:
    words = _words(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", text))
    forms, known = [], legal_forms()
    while size := next((n for n in (4, 3, 2, 1) if n < len(words) and _latin(words[-n:]) in known), 0):
        forms.append(known[_latin(words[-size:])])
        del words[-size:]
    if len(words) > 1 and (form := listed("organizations", "forms").get(_latin(words[:1]))) in ("llc", "jsc"):
        forms.append(form)
        del words[0]
    marks = " ".join(word for word in words if word[0].isdigit())
    minor = sum(1 << at for at, word in enumerate(words[:MOST_WORDS]) if word in _LINKS and len(words) > 1)
    return Reading(words[:MOST_WORDS], minor, Notes(marks=marks, form=forms[0] if forms else ""))


def _latin(words: list[str]) -> str:
    return anyascii("".join(words)).lower()
