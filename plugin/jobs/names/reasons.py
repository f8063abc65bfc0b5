"""How two names differ, in a few words."""

from tiefinder.jobs.names.findings import Found

# The first that fits is said.
_PHRASES = {
    Found.MISSING: "no names to compare",
    Found.DIFFERENT: "the names differ",
    Found.GIVEN_DIFFERS: "the given names differ",
    Found.SURNAME_DIFFERS: "the surnames differ",
    Found.MIDDLE_DIFFERS: "the middle names differ",
    Found.MARKS_DIFFER: "the names differ by a number or generation",
    Found.SEXES_DIFFER: "one title is a man's and one a woman's",
    Found.REMARKS_DIFFER: "the same name with different remarks",
    Found.ONE_MARK: "a number or generation on one name only",
    Found.FORMS_DIFFER: "the same name with another legal form",
    Found.DROPPED: "one name is part of the other",
    Found.INITIAL: "an initial fits the name",
    Found.SCRIPT: "the same name in another script",
    Found.NICKNAME | Found.SHORTENED: "{short} is {relation} {long}",
    Found.MIDDLE_NAME: "a middle name on one side only",
    Found.MIDDLE_INITIAL: "a middle initial on one side only",
    Found.LOOSE: "similar names",
    Found.RESPELT | Found.SLIP: "a small difference in spelling",
    Found.TURNED | Found.SHUFFLED: "the same words in another order",
    Found.JOINED | Found.PARTICLE: "nearly the same name",
    Found.ASIDE | Found.ASIDES_DIFFER: "the same name but for a title, alias or remark",
}
_OF_ORGANIZATIONS = {
    Found.MIDDLE_DIFFERS: "the names differ by a word such as Holdings",
    Found.MARKS_DIFFER: "the names differ by a number",
    Found.ONE_MARK: "a number in one name only",
    Found.MIDDLE_NAME: "a word in one name only",
    Found.MIDDLE_INITIAL: "a letter in one name only",
    Found.ASIDE | Found.ASIDES_DIFFER: "the same name but for the legal form",
}
# In bits.
_COMMON, _RARE = 9, 17


def reason(found: Found, bits: float, shortened: list[str], of_people: bool) -> str:
    """`shortened` holds the two words, if one is a nickname or the start of the other."""
    phrases = _PHRASES if of_people else _PHRASES | _OF_ORGANIZATIONS
    phrase = next((phrase for finding, phrase in phrases.items() if int(found) & int(finding)), None)
    if phrase is None:
        if found & Found.ONE_WORD:
            return "the same one-word name"
        return f"the same {'common ' if bits < _COMMON else 'rare ' if bits >= _RARE else ''}name"
    short, long = sorted(shortened, key=len) or ("", "")
    relation = "short for" if len(long) - len(short) > 1 else "a form of"
    return phrase.format(short=short.title(), long=long.title(), relation=relation)
