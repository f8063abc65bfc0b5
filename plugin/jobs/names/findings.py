"""The ways in which two names differ, and what each comes to."""

from enum import IntEnum, IntFlag, auto

import numpy as np


class Found(IntFlag):
    """Two equal names have none of these."""

    # Of two words that were paired.
    RESPELT = auto()  # in a way that seldom makes another name
    SLIP = auto()  # as RESPELT, but by an edit that changes the sound
    LOOSE = auto()  # in a way that might
    SCRIPT = auto()
    JOINED = auto()
    NICKNAME = auto()
    UNLIKE = auto()  # a nickname that is no mending of the word, as Bill for William
    SHORTENED = auto()
    INITIAL = auto()
    RIVAL = auto()  # alike, but another name: Mario and Maria
    # Of the words as a whole.
    TURNED = auto()  # the surname at the other end
    SHUFFLED = auto()
    PARTICLE = auto()
    MIDDLE_INITIAL = auto()
    MIDDLE_NAME = auto()
    DROPPED = auto()
    ONE_WORD = auto()
    UNPAIRED = auto()  # each side has a word that is like none of the other's
    GIVEN_ALIKE = auto()  # one letter of the given name differs, which may make another: Mia and Mya
    GIVEN_DIFFERS = auto()
    SURNAME_DIFFERS = auto()
    MIDDLE_DIFFERS = auto()
    DIFFERENT = auto()
    MISSING = auto()
    # Of the notes.
    ASIDE = auto()  # a title, remark, alias or legal form on one side only
    WIFE = auto()  # Mrs on one side only
    ONE_MARK = auto()
    ONE_ORDINAL = auto()
    MARKS_DIFFER = auto()
    REMARKS_DIFFER = auto()
    ASIDES_DIFFER = auto()
    SEXES_DIFFER = auto()
    FORMS_DIFFER = auto()


class Level(IntEnum):
    SAME = 0
    # By spelling, script, nickname, order, title or legal form.
    VARIANT = 1
    # Initials, dropped words, or a name of one word.
    PARTIAL = 2
    SAME_SURNAME_ONLY = 3
    SAME_GIVEN_ONLY = 4
    # Alike but for what tells namesakes apart: Jr, a number, a remark, a middle name, Holdings and Trading.
    APART = 5
    DIFFERENT = 6
    MISSING = 7


_NAMESAKES = Found.ONE_MARK | Found.MARKS_DIFFER | Found.REMARKS_DIFFER | Found.SEXES_DIFFER
_PARTIAL = Found.INITIAL | Found.SHORTENED | Found.SHUFFLED | Found.ONE_WORD
_LEVELS = {
    Level.MISSING: Found.MISSING,
    Level.DIFFERENT: Found.DIFFERENT,
    Level.SAME_SURNAME_ONLY: Found.GIVEN_DIFFERS,
    Level.SAME_GIVEN_ONLY: Found.SURNAME_DIFFERS,
    Level.APART: _NAMESAKES | Found.MIDDLE_DIFFERS,
    Level.PARTIAL: _PARTIAL | Found.MIDDLE_INITIAL | Found.MIDDLE_NAME | Found.DROPPED,
    Level.VARIANT: ~Found(0),
}


def has(found: np.ndarray, any_of: Found) -> np.ndarray:
    return np.not_equal(found & any_of.value, 0)


def levels(found: np.ndarray) -> np.ndarray:
    return np.select([has(found, each) for each in _LEVELS.values()], list(_LEVELS), Level.SAME).astype(
        np.int8
    )
