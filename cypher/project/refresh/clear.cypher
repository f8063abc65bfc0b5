UNWIND $people AS person
MATCH (a)-[tie:<<kind>> {_tiefinder: 'derived'}]->() WHERE id(a) = person
DELETE tie
