RETURN COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType } AS types,
       COLLECT { CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey } AS properties
