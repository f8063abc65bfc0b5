MATCH (identity:TiefinderIdentity)
RETURN properties(identity) AS identity ORDER BY identity.at, identity.pair
