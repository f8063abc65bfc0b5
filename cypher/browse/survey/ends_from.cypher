// As `ends`, but sampled from the far end. The label is tested last, so that no more than the sample is read.
MATCH <<pattern>>
WITH near, r, other LIMIT $sample
WITH other WHERE near:<<label>> AND r._tiefinder IS NULL
RETURN labels(other) AS labels, count(*) AS count
