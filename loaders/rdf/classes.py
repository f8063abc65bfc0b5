"""What the classes of known vocabularies mean here."""

from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.rdf.namespaces import FOAF, ORG, OWL, PIT, RDF, RDFS, SCHEMA, SWRC, VCARD, iris

# Two sorts that steer the reading, and are not labels.
SPELL = "spell"  # a stretch of one person's life, such as a job: it stands between the person and a group
THING = "thing"  # plainly no person, group or event

LABELS = (
    ours.PERSON,
    ours.ORGANIZATION,
    ours.FACILITY,
    ours.LOCATION,
    ours.EVENT,
    ours.CONTACT_EVENT,
    ours.FAMILY_GROUP,
)
BIT = {sort: 1 << position for position, sort in enumerate((*LABELS, SPELL, THING))}

# A class whose local name is one of LABELS has that sort in any vocabulary, so it needs no entry.
CLASSES = {
    ours.PERSON: [SCHEMA + "Patient", VCARD + "Individual"],
    ours.ORGANIZATION: [
        FOAF + "Group",
        PIT + "Colleague",
        *iris(ORG, "FormalOrganization OrganizationalUnit OrganizationalCollaboration"),
        *iris(SWRC, "University Institute Department ResearchGroup Enterprise Association"),
        *iris(
            SCHEMA,
            "Corporation NGO GovernmentOrganization EducationalOrganization CollegeOrUniversity School"
            " LocalBusiness SportsOrganization SportsTeam PerformingGroup MusicGroup PoliticalParty Airline"
            " NewsMediaOrganization ResearchOrganization MedicalOrganization WorkersUnion Consortium",
        ),
    ],
    ours.FACILITY: [ORG + "Site", *iris(SCHEMA, "CivicStructure PlaceOfWorship GovernmentBuilding")],
    ours.LOCATION: iris(SCHEMA, "Place City Country State AdministrativeArea PostalAddress Residence"),
    ours.EVENT: iris(SCHEMA, "BusinessEvent SocialEvent EducationEvent SportsEvent MusicEvent Festival"),
    ours.FAMILY_GROUP: [PIT + "Married"],
    SPELL: [
        *iris(PIT, "Personal_Status Conversion_induction_ceremony"),
        *iris(ORG, "Membership Post"),
        *iris(SCHEMA, "Role OrganizationRole EmployeeRole"),
    ],
    THING: [
        *iris(PIT, "Relationship Activity Moment Vehicle Weapon Explosive Document"),
        *iris(FOAF, "Document Image"),
    ],
}

# Every entity is one of these, so they make no label.
TOP_CLASSES = {
    RDFS + "Resource",
    SCHEMA + "Thing",
    *iris(OWL, "Thing NamedIndividual"),
    *iris(PIT, "Thing Terrorism_Resource"),
}

# What has one of these types defines a vocabulary.
DEFINITION_CLASSES = {
    RDF + "Property",
    *iris(RDFS, "Class Datatype"),
    *iris(
        OWL,
        "Class Ontology Restriction Axiom AllDisjointClasses AllDisjointProperties AllDifferent DataRange"
        " ObjectProperty DatatypeProperty AnnotationProperty OntologyProperty FunctionalProperty"
        " InverseFunctionalProperty SymmetricProperty AsymmetricProperty TransitiveProperty"
        " ReflexiveProperty IrreflexiveProperty DeprecatedClass DeprecatedProperty",
    ),
}
