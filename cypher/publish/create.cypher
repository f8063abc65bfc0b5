UNWIND range(0, size($start) - 1) AS i
MATCH (a) WHERE id(a) = $start[i]
MATCH (b) WHERE id(b) = $end[i]
// Neo4j gives a deleted node's id to a new one, so the keys are checked too.
WITH a, b, i WHERE <<a_key>> = $a_key[i] AND <<b_key>> = $b_key[i]
CREATE (a)-[:<<predicted>> {
  job: $job, kind: $kind[i], score: $score[i], rank: $rank[i], why: $why[i], same_person: $same_person[i],
  run: $run, first_run: $run, first_seen: $now, _tiefinder: 'predicted'
}]->(b)
