// A confirmed verdict is shown in the graph as a tie. The verdict itself is the record: it outlives its people.
CALL () {
  MATCH (a)-[tie:CONFIRMED {_tiefinder: 'verdict'}]->(b)
  WHERE NOT [a._key, b._key, tie.at, tie.note]
    IN [verdict IN $confirmed | [verdict.a_key, verdict.b_key, verdict.at, verdict.note]]
  DELETE tie
}
UNWIND $confirmed AS verdict
MATCH (a:TiefinderEntity {_key: verdict.a_key}), (b:TiefinderEntity {_key: verdict.b_key})
MERGE (a)-[tie:CONFIRMED {_tiefinder: 'verdict'}]->(b)
ON CREATE SET tie.kind = verdict.kind, tie.by = verdict.by, tie.at = verdict.at, tie.note = verdict.note
