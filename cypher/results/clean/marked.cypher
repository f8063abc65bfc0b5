// Leads may be under any type that was ever the prediction type, so they are found by their mark.
MATCH ()-[r]->() WHERE r._tiefinder IN $marks
WITH r LIMIT $page
RETURN CASE type(r) WHEN 'POSSIBLY_SAME' THEN 'match' ELSE r._tiefinder END AS mark, collect(id(r)) AS ids
