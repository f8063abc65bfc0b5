MATCH (n:TiefinderEntity) WHERE all(label IN labels(n) WHERE label STARTS WITH 'Tiefinder')
WITH n, COUNT { (n)--(:Person) } AS people
RETURN <<name>> AS name, people, n._sources AS sources ORDER BY people DESC, name
