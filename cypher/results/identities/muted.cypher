// By the index on pairs, since there may be a hundred thousand merges.
MATCH (n:TiefinderIdentity) WHERE n.pair STARTS WITH 'muted '
RETURN collect(n.a_key) AS keys
