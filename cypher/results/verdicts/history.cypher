MATCH (entry:TiefinderHistory) RETURN properties(entry) AS entry ORDER BY entry.at, entry.ended
