MATCH <<pattern>>
WITH r, other LIMIT $sample
WITH other WHERE r._tiefinder IS NULL
RETURN labels(other) AS labels, count(*) AS count
