"""The ways in which one telephone number is written, where nothing says its country."""

import re

INTERNATIONAL = r"^\+[0-9]{7,17}$"


def is_dialled(text: str) -> bool:
    return bool(re.fullmatch(r"\+[0-9]{7,17}|[0-9]{8,17}", _digits(text)))


def _digits(text: str) -> str:
    return re.sub(r"[ ().-]", "", text.replace("(0)", ""))


def international_forms(text: str) -> list[str]:
    """The keys, such as +447700900001, that the text may mean. None, unless it looks like a number."""
    if not is_dialled(text):
        return []
    digits = _digits(text)
    if digits.startswith(("+", "00")):
        return [f"+{digits.removeprefix('+').removeprefix('00')}"]
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE as CODES

    return [f"+{digits}", *(f"+{code}{digits.removeprefix('0')}" for code in CODES)]


def is_business_line(key: str) -> bool:
    """Whether its country keeps this number for freephone, shared-cost or other services."""
    if not re.match(INTERNATIONAL, key):
        return False
    import phonenumbers

    types = phonenumbers.PhoneNumberType
    try:
        found = phonenumbers.number_type(phonenumbers.parse(key))
    except phonenumbers.NumberParseException:
        return False
    return found in (types.TOLL_FREE, types.SHARED_COST, types.PREMIUM_RATE, types.UAN, types.VOICEMAIL)
