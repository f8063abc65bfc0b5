"""The labels and relationship types that every reader maps its format to."""

import re
from unicodedata import normalize

PERSON = "Person"
ORGANIZATION = "Organization"
FACILITY = "Facility"
LOCATION = "Location"
EVENT = "Event"
RESOURCE = "Resource"
KNOWLEDGE = "Knowledge"
TASK = "Task"
# An Event that also has this label is a meeting, call or message: those in it are in contact.
CONTACT_EVENT = "Contact"
# A marriage or household: those in it are family.
FAMILY_GROUP = "Family"
# A Resource that also has this label is a telephone, known by its IMEI.
HANDSET = "Handset"

KNOWS = "KNOWS"
COLLEAGUE = "COLLEAGUE"
FAMILY = "FAMILY"
CONTACT = "CONTACT"
CONGREGATE = "CONGREGATE"
SHARED_LOCATION = "SHARED_LOCATION"
CO_SUSPECT = "CO_SUSPECT"
EMAILED = "EMAILED"
# Facts between two people that do not say that they know each other.
MASS_MAILED = "MASS_MAILED"
PAID = "PAID"
OFFENDED_AGAINST = "OFFENDED_AGAINST"

# Facts between two people from which FAMILY is derived.
SPOUSE_OF = "SPOUSE_OF"
PARENT_OF = "PARENT_OF"
SIBLING_OF = "SIBLING_OF"
RELATIVE_OF = "RELATIVE_OF"

MEMBER_OF = "MEMBER_OF"
USED_FACILITY = "USED_FACILITY"
LOCATED_AT = "LOCATED_AT"
PARTICIPATED_IN = "PARTICIPATED_IN"
IN_FAMILY = "IN_FAMILY"
USED_HANDSET = "USED_HANDSET"
# Parts in an incident. The first derives CO_SUSPECT, and the others are evidence of nothing.
SUSPECT_IN = "SUSPECT_IN"
VICTIM_IN = "VICTIM_IN"
WITNESS_IN = "WITNESS_IN"
NAMED_IN = "NAMED_IN"
UNACCUSED = (VICTIM_IN, WITNESS_IN, NAMED_IN)
# A fact that the source does not name, between types for which we have no word either.
LINKED_TO = "LINKED_TO"

# The fact that joins a person to an entity of each type. It always starts at the person.
FACT_TO = {
    PERSON: KNOWS,
    ORGANIZATION: MEMBER_OF,
    FACILITY: USED_FACILITY,
    LOCATION: LOCATED_AT,
    EVENT: PARTICIPATED_IN,
    RESOURCE: "HAS_RESOURCE",
    KNOWLEDGE: "HAS_KNOWLEDGE",
    TASK: "ASSIGNED_TO",
    FAMILY_GROUP: IN_FAMILY,
}
TYPES = (*FACT_TO, CONTACT_EVENT)
# The tie between those who share a group of each type, as cypher/project derives it.
TIE_THROUGH = {
    ORGANIZATION: COLLEAGUE,
    FACILITY: CONGREGATE,
    LOCATION: SHARED_LOCATION,
    CONTACT_EVENT: CONTACT,
    FAMILY_GROUP: FAMILY,
}


def scope_of(type_: str) -> str:
    return EVENT if type_ == CONTACT_EVENT else type_


def kind_name(text: str) -> str:
    """Spell a kind of tie as a relationship type, so that `co-work` and `Co Work` are one kind."""
    return re.sub(r"[\s_-]+", "_", normalize("NFC", text).strip()).upper()
