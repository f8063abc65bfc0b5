MATCH (n:TiefinderEntity) RETURN count(n) AS count
