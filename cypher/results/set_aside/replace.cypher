CALL () { UNWIND $shown AS id MATCH ()-[p:POSSIBLY_SAME]->() WHERE id(p) = id DELETE p }
CALL () { UNWIND $hidden AS id MATCH (p:TiefinderSetAside) WHERE id(p) = id DELETE p }
UNWIND $hiding AS properties
CREATE (p:TiefinderSetAside) SET p = properties
