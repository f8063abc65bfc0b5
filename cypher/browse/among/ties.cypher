// What joins any two of these nodes. Each is read at its start, so the members of a large group cost nothing.
MATCH (a) WHERE id(a) IN $nodes
WITH a, COUNT { (a)-->() } > $few AS is_hub
CALL (a, is_hub) {
  WITH a WHERE NOT is_hub
  MATCH (a)-[tie:<<types>>]->()
  WITH tie WHERE id(endNode(tie)) IN $nodes
  RETURN tie
  UNION ALL
  WITH a WHERE is_hub
  MATCH (b) WHERE id(b) IN $nodes
  WITH a, b SKIP 0
  MATCH (a)-[tie:<<types>>]->(b)
  RETURN tie
}
WITH a, tie, endNode(tie) AS b WHERE a <> b
RETURN id(a) AS a, id(b) AS b, type(tie) AS type,
       CASE WHEN tie._tiefinder IS :: STRING THEN tie._tiefinder END AS made,
       coalesce(toStringOrNull(tie.role), toStringOrNull(tie.position)) AS role, <<term>> AS term,
       coalesce(toFloatOrNull(<<weight>>) < 0, false) AS hostile,
       CASE WHEN tie._tiefinder = 'predicted'
         THEN tie {.score, .job, .kind, .why, .guess, guess_key: tie._guess} END AS proposal,
       collect(DISTINCT [<<start>>, <<end>>]) AS days
