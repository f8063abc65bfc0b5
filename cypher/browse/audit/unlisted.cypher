MATCH (n:Person:TiefinderEntity)
WHERE any(source IN n._sources WHERE source IN $sources) AND none(source IN n._sources WHERE source IN $lists)
RETURN <<name>> AS name, n._sources AS sources
