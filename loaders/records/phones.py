"""Several spellings of one telephone number are one person. A plain numeric id is never taken for one."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.dialling import INTERNATIONAL, international_forms
from tiefinder.loaders.records.editing import add_aliases, ends, matching, people, rekey
from tiefinder.loaders.records.words import says
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.vocabulary import PERSON

NUMBER = r"^(?:tel:|')?\(?\+?(?:[ ()./-]*[0-9]){7,17}$"
EXPONENT = r"^\+?[0-9](?:[.,][0-9]+)?[eE]\+(?:0?[89]|[1-9][0-9])$"
# A spreadsheet shows six digits of a long number. Saved again as a number, the rest are zeros.
ZEROED = r"^[1-9][0-9]{5}0{5,}$"
PLAIN, BARE = r"^[0-9]{7,17}$", r"^[1-9][0-9]{10,14}$"
# So many of a file's numbers are looked for among the stored ones, each in every country.
NUMBERS_ASKED = 40
NO_COUNTRY = "Phone numbers of no known country"


def refuse_rounded(tables: Tables, origin: str, is_calls: bool) -> None:
    ids, persons = tables.entities["id"], people(tables)
    written = matching(ids, EXPONENT, persons)
    numbers = {at: Decimal(text.replace(",", ".")) for at, text in written.items()}
    rounded = {at: written[at] for at, number in numbers.items() if int(number.as_tuple().exponent) > 2}
    if is_calls and len(zeroed := matching(ids, ZEROED, persons)) > max(1, persons.sum() / 2):
        rounded |= zeroed
    for at, text in rounded.items():
        one, other = ends(tables)
        rows = tables.relationships["row"][(one == at) | (other == at)]
        raise InputError(
            f"{origin}{f', row {rows.min()}' if len(rows) else ''}: a spreadsheet has rounded the phone"
            f" number or id {text!r}, so different people would become one. Its digits are lost, and no"
            " option restores them; load the original export, or open that with the column formatted as Text"
        )
    rekey(tables, {at: str(int(number)) for at, number in numbers.items()})


def normalise_phones(
    tables: Tables, country: str | None, is_calls: bool, beside: Collection[str] = ()
) -> None:
    """Only a plus, a heading or `country` says that the keys are telephone numbers.

    `beside` are the international numbers of other files.
    """
    ids, persons = tables.entities["id"], people(tables)
    sure = is_calls or bool(country) or _says_phones(tables)
    if not sure and not matching(ids, r"^(?:tel:|')?\(?\+[0-9]", persons):
        return
    written = matching(ids, NUMBER, persons)
    if not written or (not country and not beside and _are_settled(ids, persons, len(written))):
        return
    plain = {at: re.sub(r"[^+0-9]", "", text) for at, text in written.items()}
    spaced = plain != written or any(digits[0] == "+" for digits in plain.values())
    book = _Book(plain.values(), beside, country, sure, spaced)
    numbers = {at: book.international(digits) for at, digits in plain.items()}
    national = [at for at, digits in plain.items() if digits[0] == "0" or (spaced and digits[0] != "+")]
    if sure and (national or beside) and book.home in book.countries:
        tables.country = book.home
    elif sure and (local := [written[at] for at in national if not numbers[at]]):
        tables.notes.append(
            f"{NO_COUNTRY}, such as {local[0]!r}: {len(local):,}. To join them with their international"
            " spellings, give the country, as in --country GB."
        )
    new = {at: number or (plain[at] if sure else written[at]) for at, number in numbers.items()}
    if changed := {at: number for at, number in new.items() if number != written[at]}:
        first = next(iter(changed))
        tables.notes.append(
            f"Read {len(new):,} spellings as {len(set(new.values())):,} phone numbers,"
            f" such as {written[first]!r} as {changed[first]}."
        )
        add_aliases(tables, ((at, written[at]) for at in changed))
        # The keys that they had while their country was not known.
        tables.respelled |= {(PERSON, plain[at]): (PERSON, new[at]) for at in changed if plain[at] != new[at]}
        rekey(tables, changed)


def _are_settled(ids: pd.Series, persons: np.ndarray, numbers: int) -> bool:
    """Whether all the numbers are bare digits, or all are in E.164 with no trunk 0 after the country code."""
    if len(matching(ids, "^[1-9][0-9]{6,16}$", persons)) == numbers:
        return True
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE as CODES

    return len(matching(ids, rf"^\+(?:{'|'.join(map(str, CODES))})[1-9][0-9]{{5,13}}$", persons)) == numbers


def share_country(
    sources: Sequence[Tables], stored: Callable[[list[str]], Iterable[str]] | None = None
) -> None:
    """Learn a file's country from the others, where they have one of its numbers with a country code.

    `stored` gives those of some ids that earlier sources have.
    """
    logs = [each for each in sources if _says_phones(each) or NO_COUNTRY in " ".join(each.notes)]
    unplaced = [each for each in logs if not each.country and _keys(each, PLAIN)]
    if not unplaced or (len(sources) < 2 and not stored):
        return
    # A carrier writes +447700900001 without its plus.
    bare = {id(each): {f"+{key}" for key in _keys(each, BARE)} for each in logs}
    asked = (key for each in unplaced for key in _keys(each, PLAIN)[:NUMBERS_ASKED])
    earlier = set(stored([form for key in asked for form in international_forms(key)])) if stored else set()
    while unplaced:
        stated = earlier | {key for each in sources for key in _keys(each, INTERNATIONAL)}
        for tables in unplaced:
            others = {key for at, keys in bare.items() if at != id(tables) for key in keys}
            _place(tables, stated | (others - bare[id(tables)]))
        if not any(each.country for each in unplaced):
            return
        unplaced = [each for each in unplaced if not each.country]


def unplaced_spellings(tables: Tables) -> list[str]:
    """The keys that some of these numbers would have in an earlier file whose country was not known."""
    if not _says_phones(tables):
        return []
    digits = [key[1:] for key in _keys(tables, INTERNATIONAL)[:NUMBERS_ASKED]]
    tails = [key[start:] for key in digits for start in (1, 2, 3) if len(key) - start > 7]
    national = [key for key in _keys(tables, PLAIN)[:NUMBERS_ASKED] if key[0] == "0"]
    bare = [form[1:] for key in national for form in international_forms(key) if form[1] != "0"]
    return [*digits, *tails, *(f"0{tail}" for tail in tails), *bare]


def _place(tables: Tables, beside: set[str]) -> None:
    if beside:
        notes, tables.notes = tables.notes, []
        normalise_phones(tables, None, True, beside)
        new = tables.notes if tables.country else []
        outdated = (NO_COUNTRY, "Read ") if new else ()
        kept = [note for note in notes if not (note.startswith(outdated) and "hone numbers" in note)]
        tables.notes = kept + new


def _keys(tables: Tables, pattern: str) -> list[str]:
    return list(matching(tables.entities["id"], pattern, people(tables)).values())


def _says_phones(tables: Tables) -> bool:
    return any(says(each, "calls") for each in tables.headings.values())


def positions_of(tables: Tables, cells: np.ndarray) -> np.ndarray:
    """The person whom each cell of another column names, or -1."""
    ids = tables.entities["id"][people(tables)]
    known = dict(zip(ids.tolist(), ids.index.tolist(), strict=True))
    known |= {old: known[new] for (_, old), (_, new) in tables.respelled.items() if new in known}
    codes = sorted({id_[:end] for id_ in known if id_.startswith("+") for end in (2, 3, 4)})

    def position(cell: str) -> int:
        digits = re.sub(r"[ ()+-]", "", cell)
        national = (f"{code}{digits.removeprefix('0')}" for code in codes)
        spellings = cell, cell.lower(), digits, f"+{digits}", *national
        return next((known[each] for each in spellings if each in known), -1)

    found = {cell: position(cell) for cell in set(cells)}
    return np.array([found[cell] for cell in cells], np.int64)


class _Book:
    """The numbers of one source. Those with a country code say which country the others are in."""

    def __init__(
        self, numbers: Collection[str], beside: Collection[str], country: str | None, sure: bool, spaced: bool
    ) -> None:
        import phonenumbers

        self._library, self._sure = phonenumbers, sure
        self.countries = phonenumbers.SUPPORTED_REGIONS
        if country and country.upper() not in self.countries:
            raise InputError(f"--country takes a country's two letters, such as GB or US, not {country!r}")
        marked = {self._with_plus(each) if sure else each for each in numbers}
        self._stated = {each for each in marked if each[0] == "+"}
        # Two spellings of one number, as 447700900001 and 07700900001, show the country.
        national = {each.removeprefix("0") for each in marked - self._stated if each[0] == "0" or spaced}
        bare = {f"+{each}" for each in marked if sure and national and each[0] not in "+0" and len(each) > 10}
        twins = {
            each for each in (*self._stated, *bare, *beside) if each[len(self._code(each)) + 1 :] in national
        }
        if beside:
            # Another file's spelling shows that a spreadsheet dropped the 0, or a carrier the plus.
            plain = {each for each in marked if each[0] not in "+0"}
            twins |= {each for each in beside if each[len(self._code(each)) + 1 :] in plain and each[10:]}
            if 2 * len(plain) > len(marked):
                twins |= {each for each in beside if each[1:] in plain}
        self._stated |= twins
        codes = Counter(filter(None, map(self._code, twins or self._stated)))
        self._regions = [
            phonenumbers.region_code_for_country_code(int(code)) for code, _ in codes.most_common(3)
        ]
        # Among numbers of many countries, a national one may be of any. So it may beside one call abroad.
        clear = (
            codes
            and 2 * max(codes.values()) > codes.total()
            and (twins or 4 * len(self._stated) >= len(marked))
        )
        self.home = country.upper() if country else self._regions[0] if clear else None

    def international(self, digits: str) -> str | None:
        """In E.164, the form of +447700900001."""
        if digits[0] == "+":
            has_trunk = digits[len(self._code(digits)) + 1] == "0"
            return (self._parsed(digits, None) or digits) if has_trunk else digits
        if (marked := f"+{digits.removeprefix('00')}") in self._stated:
            return self.international(marked)
        if not self._sure and digits[0] != "0":
            return None
        at_home = self._parsed(digits, self.home) if self.home else None
        for number in (
            at_home,
            *(self._parsed(digits, each) for each in self._regions if each != self.home),
        ):
            if number in self._stated:
                return number
        if not self._sure or not (self.home or self._regions):
            return None
        if digits[0] == "0" or (at_home and self._parsed(digits, self.home, valid=True)):
            return at_home
        abroad = self._parsed(marked, None, valid=True) if len(digits) > 10 else None
        return abroad or (at_home if len(digits) >= 10 else None)

    def _with_plus(self, digits: str) -> str:
        """An id that is padded with zeros, as 00012345, was not dialled abroad."""
        abroad = f"+{digits[2:]}"
        return (
            abroad
            if digits[:2] == "00" and len(digits) > 9 and self._code(abroad) and digits[2] != "0"
            else digits
        )

    def _code(self, number: str) -> str:
        codes = self._library.COUNTRY_CODE_TO_REGION_CODE
        return next((number[1:end] for end in (2, 3, 4) if int(number[1:end]) in codes), "")

    def _parsed(self, digits: str, region: str | None, valid: bool = False) -> str | None:
        library = self._library
        try:
            number = library.parse(digits, region)
        except library.NumberParseException:
            return None
        whole = library.is_possible_number_with_reason(number) == library.ValidationResult.IS_POSSIBLE
        if not whole or (valid and not library.is_valid_number(number)):
            return None
        return library.format_number(number, library.PhoneNumberFormat.E164)
