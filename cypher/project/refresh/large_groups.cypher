MATCH (g:TiefinderLargeGroup) RETURN id(g) AS node, g.name AS name
