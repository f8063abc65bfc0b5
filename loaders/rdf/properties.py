"""What the properties of known vocabularies mean here."""

from dataclasses import dataclass, replace

from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.rdf.classes import SPELL
from tiefinder.loaders.rdf.namespaces import FOAF, ORG, OWL, PIT, RDFS, REL, SCHEMA, SKOS, SWRC, VCARD, iris


@dataclass(frozen=True)
class Meaning:
    """A property that leads from a person to something, or the other way if `flipped`."""

    # The sorts of other end with which it states one of our facts.
    groups: tuple[str, ...] = ()
    # Its type where the other end is a person too.
    between_people: str | None = None
    # What an untyped other end must be, and whether an untyped near end must be a person.
    implies: str | None = None
    implies_person: bool = True
    # Whether the person at a spell is the one whose spell it is, unlike a guest or a teacher.
    holds: bool = False
    flipped: bool = False

    def __invert__(self) -> "Meaning":
        return replace(self, flipped=not self.flipped)


def _tie(type_: str) -> Meaning:
    return Meaning(between_people=type_, implies=ours.PERSON)


MEMBER = Meaning((ours.ORGANIZATION,), implies=ours.ORGANIZATION, holds=True)
USES = Meaning((ours.FACILITY,), implies=ours.FACILITY)
LIVES = Meaning((ours.LOCATION, ours.FACILITY), implies=ours.LOCATION)
SITED = replace(LIVES, implies_person=False)
ATTENDS = Meaning((ours.FAMILY_GROUP, ours.EVENT, ours.ORGANIZATION), implies=ours.EVENT)
CONTACTS = Meaning((ours.EVENT,), ours.CONTACT, implies=ours.CONTACT_EVENT)
MARRIED = Meaning((ours.FAMILY_GROUP,), ours.SPOUSE_OF, implies=ours.FAMILY_GROUP)
PARENT = Meaning((ours.FAMILY_GROUP,), ours.PARENT_OF, implies=ours.PERSON)
HAS_SPELL = Meaning(implies=SPELL, holds=True)
UNKNOWN = Meaning(implies_person=False)

PROPERTIES = {
    MEMBER: [
        *iris(PIT, "affiliation Employer organization_joined Organization"),
        *iris(ORG, "memberOf headOf organization postIn"),
        *iris(SCHEMA, "memberOf worksFor affiliation"),
        SWRC + "affiliation",
        REL + "employedBy",
    ],
    ~MEMBER: [
        PIT + "member",
        FOAF + "member",
        REL + "employerOf",
        *iris(ORG, "hasMember hasPost"),
        *iris(SCHEMA, "member members employee employees founder founders athlete"),
        *iris(SWRC, "member employs"),
    ],
    USES: [PIT + "used_facility", ORG + "basedAt"],
    ~USES: iris(PIT, "facility_members facility_leadership"),
    LIVES: [PIT + "residence", *iris(SCHEMA, "homeLocation workLocation")],
    SITED: [PIT + "location", FOAF + "based_near", *iris(SCHEMA, "location address")],
    replace(ATTENDS, holds=True): [PIT + "participated_in_event"],
    ~replace(ATTENDS, holds=True): [PIT + "involved_person"],
    ATTENDS: [SCHEMA + "performerIn", REL + "participantIn"],
    ~ATTENDS: [
        *iris(PIT, "Attendee organizer Boss Subordinate Teacher"),
        *iris(SCHEMA, "attendee attendees performer"),
        REL + "participant",
    ],
    CONTACTS: [PIT + "has_contact"],
    ~CONTACTS: [PIT + "person_contacted"],
    ~MARRIED: iris(PIT, "husband Husband Wife"),
    Meaning((ours.FAMILY_GROUP, ours.ORGANIZATION), ours.KNOWS): [PIT + "Relationship"],
    HAS_SPELL: [*iris(PIT, "life_event employment"), *iris(ORG, "hasMembership holds")],
    ~HAS_SPELL: iris(ORG, "member heldBy"),
    PARENT: [PIT + "child", SCHEMA + "children", REL + "parentOf"],
    ~PARENT: [*iris(SCHEMA, "parent parents"), REL + "childOf"],
    _tie(ours.SPOUSE_OF): [PIT + "spouse", SCHEMA + "spouse", *iris(REL, "spouseOf lifePartnerOf")],
    _tie(ours.SIBLING_OF): [*iris(SCHEMA, "sibling siblings"), REL + "siblingOf"],
    _tie(ours.RELATIVE_OF): [
        PIT + "hasUncle",
        SCHEMA + "relatedTo",
        *iris(REL, "grandparentOf grandchildOf ancestorOf descendantOf"),
    ],
    _tie(ours.COLLEAGUE): [*iris(SCHEMA, "colleague colleagues"), *iris(REL, "colleagueOf worksWith")],
    _tie(ours.KNOWS): [
        PIT + "Housemate",
        FOAF + "knows",
        SCHEMA + "knows",
        *iris(REL, "friendOf closeFriendOf acquaintanceOf hasMet collaboratesWith mentorOf apprenticeTo"),
        *iris(REL, "livesWith neighborOf engagedTo"),
    ],
    # No fact of ours, yet only a person has these.
    Meaning(): [
        *iris(PIT, "DOB LOB gender profession criminal_record given_name"),
        *iris(FOAF, "givenName familyName firstName lastName surname"),
        *iris(SCHEMA, "givenName familyName birthDate birthPlace jobTitle alumniOf"),
    ],
}
MEANINGS = {iri: meaning for meaning, some in PROPERTIES.items() for iri in some}

# These never join two people, so their objects are kept as values.
SAME_AS = {OWL + "sameAs", SCHEMA + "sameAs"}
REFERENCES = {*SAME_AS, OWL + "differentFrom", RDFS + "seeAlso", RDFS + "isDefinedBy"}
# The objects of these are values too, unless the file describes them.
ADDRESSES = {
    *iris(FOAF, "homepage page weblog mbox phone img depiction logo"),
    *iris(SCHEMA, "url image logo email"),
    PIT + "picture",
}

# The best source of a display name first. GIVEN and FAMILY names are joined, and rank between the two lists.
FULL_NAMES = [
    SKOS + "prefLabel",
    FOAF + "name",
    SCHEMA + "name",
    VCARD + "fn",
    PIT + "name",
    RDFS + "label",
    SCHEMA + "legalName",
    *iris(PIT, "hasName officialorganizationname organizationname facility_name"),
]
GIVEN_NAMES = [*iris(FOAF, "givenName givenname firstName"), SCHEMA + "givenName", PIT + "given_name"]
FAMILY_NAMES = [*iris(FOAF, "familyName family_name lastName surname"), SCHEMA + "familyName"]
OTHER_NAMES = [
    *iris(PIT, "alias nickname organizationknownas acronym meaning hasAbbreviation"),
    FOAF + "nick",
    SCHEMA + "alternateName",
    SKOS + "altLabel",
    "http://purl.org/dc/terms/title",
    "http://purl.org/dc/elements/1.1/title",
]
