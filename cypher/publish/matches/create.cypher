// It has the mark of a lead, by which every other query knows that it is ours and no fact.
UNWIND range(0, size($start) - 1) AS i
MATCH (a) WHERE id(a) = $start[i]
MATCH (b) WHERE id(b) = $end[i]
CREATE (a)-[:POSSIBLY_SAME {
  score: $score[i], why: $why[i], agreements: $agreements[i], conflicts: $conflicts[i], type: $type[i],
  _reason: $reason[i], _tiefinder: 'predicted'
}]->(b)
