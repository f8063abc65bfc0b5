"""The hierarchies of the Profiles in Terror ontology (MINDSWAP), so that its data reads alike without it."""

SUBCLASSES = {
    "Person": "Terrorist Criminal Diplomat Politician",
    "Terrorist": "TerroristLeader",
    "Organization": "Terrorist_Group Terrorist_cell",
    "Facility": "Terror_Training_Camp Embassy Hospital",
    "Location": "Address City Country Neighborhood Province Region",
    "Event": "Terror_Attack Terror_Plot TerroristIncident Contact Arrest Wedding TravelEvent Statement"
    " Conversion_induction_ceremony Organization_Founded Public_event crime",
    "Terror_Attack": "Arson Bombing Kidnapping NBCR_Attack Weapon_Attack other_attack",
    "Terror_Plot": "Bombing Kidnapping NBCR_Attack Weapon_Attack other_attack",
    "Bombing": "Planted_Explosive Planted_Vehicle_Bomb Suicide_Bombing Suicide_Vehicle letter_bomb",
    "Weapon_Attack": "Cold_Weapons Grenade_Attack Heavy_Weapons Shooting",
    "Contact": "Meeting Email Telephone_Call Text_message cash_transfer",
    "Organization_Founded": "Organization_split",
    "crime": "autotheft documenttheft robbery",
    "Relationship": "Married Colleague Housemate",
    "Personal_Status": "Organizational_affiliation movementaffiliation Employed Student Residence Illness"
    " Incarcerated military_service terrorist_training",
    "Activity": "Fundraising Propaganda Recruitment logistics",
    "Moment": "Detonation Vehicle_moment",
    "Vehicle": "Airplane Car Helicopter Ship Truck",
    "Explosive": "chemical",
}

SUBPROPERTIES = {
    "involved_person": "Attendee Boss Explosive_Builder Husband Wife Statement_Issued_by"
    " Statement_signatories Student Subordinate Suicide_Bomber Teacher organizer person_arrested"
    " person_contacted traveler",
    "organizer": "Presiding_Official",
    "member": "leader",
    "location": "Isle",
    "alias": "alias-alternatespelling",
    "given_name": "givenname_alternatespelling",
    "nickname": "nickname_alternatespelling",
    "organizationname": "officialorganizationname organizationknownas",
    "officialorganizationname": "acronym alternativespelling meaning nativetonguename",
    "organizationknownas": "acronymforalternatename akaalternatespelling akameaning nativetongueaka",
}
