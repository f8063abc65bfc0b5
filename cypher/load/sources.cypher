MATCH (source:TiefinderSource) RETURN properties(source) AS source ORDER BY source.name
