MATCH (a)-[p:<<predicted>> {_tiefinder: 'predicted', job: $job}]->(b)
RETURN collect(id(p)) AS ids, collect(id(a)) AS starts, collect(id(b)) AS ends
