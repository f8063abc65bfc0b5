MATCH (verdict:TiefinderVerdict) RETURN properties(verdict) AS verdict ORDER BY verdict.at
