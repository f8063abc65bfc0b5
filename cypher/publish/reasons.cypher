CALL () {
  MATCH (n:<<entity>>)-[p:<<predicted>>]-() WHERE <<n_key>> IN $keys RETURN p
  <<citing>>
}
WITH DISTINCT p WHERE p._tiefinder = 'predicted'
WITH p, startNode(p) AS a, endNode(p) AS b
RETURN collect(id(p)) AS ids, collect(p.job) AS jobs, collect(coalesce(<<a_key>>, '')) AS a_keys,
       collect(coalesce(<<b_key>>, '')) AS b_keys, collect(coalesce(p.why, '')) AS reasons,
       collect(coalesce(p.guess, '')) AS guesses, collect(coalesce(p._guess, '')) AS guess_keys,
       collect(p.first_run) AS first_runs,
       collect(p.first_seen.epochSeconds * 1000000 + p.first_seen.microsecond) AS first_seen
