<<start>>
WITH p WHERE p._tiefinder = 'predicted' AND ($job IS NULL OR toUpper(p.job) = $job)
  AND ($kind IS NULL OR toUpper(p.kind) = $kind)
  AND ($above IS NULL OR p.score > $above OR p._guess IN $guesses)
// Looking at the ends of every lead would take most of the time.
WITH p ORDER BY p.score DESC, p.job, p.rank LIMIT $looked_at
WITH p, startNode(p) AS a, endNode(p) AS b
// A later `match` may have found that the two are one person, or may be.
WITH p, a, b, [(a)-[m:POSSIBLY_SAME {_tiefinder: 'predicted'}]-(b) | m.score] AS matches
WHERE none(score IN matches WHERE score >= $likely)
WITH p, a, b, matches LIMIT $limit
RETURN collect(p.rank) AS rank, collect(<<a_id>>) AS a_id, collect(<<a_name>>) AS a_name,
       collect(<<b_id>>) AS b_id, collect(<<b_name>>) AS b_name, collect(p.kind) AS kind,
       collect(p.score) AS score, collect(p.why) AS why,
       collect(p.same_person OR matches <> []) AS same_person,
       collect(p.job) AS job, collect(p.run) AS run, collect(p.first_run = p.run) AS new,
       collect(p.first_seen.epochSeconds) AS first_seen, collect(coalesce(p.guess, '')) AS guess,
       collect(<<a_key>>) AS a_key, collect(<<b_key>>) AS b_key, collect(coalesce(p._guess, '')) AS guess_key
