// As columns, with times in microseconds, since there may be a hundred thousand.
MATCH (n:TiefinderIdentity)
WHERE ($among IS NULL OR n.a_key IN $among) AND ($step IS NULL OR n.step = $step)
  AND n.verdict IN $verdicts
WITH n ORDER BY n.at, n.pair
RETURN collect(n.a_key) AS a_key, collect(n.b_key) AS b_key, collect(n.a_name) AS a_name,
       collect(n.b_name) AS b_name, collect(n.verdict) AS verdict, collect(n.by) AS by,
       collect(n.at.epochSeconds * 1000000 + n.at.microsecond) AS at, collect(n.note) AS note,
       collect(n.step) AS step
