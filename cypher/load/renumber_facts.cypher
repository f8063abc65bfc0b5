UNWIND range(0, size($ids) - 1) AS i
MATCH ()-[fact]->() WHERE id(fact) = $ids[i] AND fact._tiefinder IS NOT NULL
SET fact.row = $rows[i]
