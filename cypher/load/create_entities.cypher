UNWIND $rows AS properties
CREATE (n:<<labels>>)
SET n = properties
RETURN collect(id(n)) AS nodes
