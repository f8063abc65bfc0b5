// Runs a projection for just these people. A tie belongs to the person at its start.
UNWIND range(0, size($people) - 1) AS i
MATCH (a:TiefinderEntity) WHERE id(a) = $people[i]
CALL (a, i) {
<<pairs>>
}
CREATE (person)-[:<<kind>> {through: through, _tiefinder: 'derived'}]->(other)
RETURN collect(id(person)) AS starts
