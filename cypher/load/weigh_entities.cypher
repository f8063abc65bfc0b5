UNWIND $page AS key
MATCH (n:TiefinderEntity {_key: key}) WHERE n:Person OR n:Organization OR n:LegalEntity
RETURN collect(key) AS keys, collect(n.id) AS ids, collect(n.name) AS names,
       collect(n:Person) AS are_people, collect(n:Person OR n:Organization) AS are_typed,
       collect(COUNT { (n)-[fact]-() WHERE fact._tiefinder IS :: INTEGER NOT NULL }
               + size([name IN keys(n) WHERE NOT name STARTS WITH '_'])) AS recorded
