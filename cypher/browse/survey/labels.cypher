CALL db.labels() YIELD label WHERE NOT label STARTS WITH 'Tiefinder' RETURN label ORDER BY label
