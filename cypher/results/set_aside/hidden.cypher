MATCH (p:TiefinderSetAside) WHERE $keys IS NULL OR p._from IN $keys OR p._to IN $keys
RETURN id(p) AS id, null AS ends, properties(p) AS properties
