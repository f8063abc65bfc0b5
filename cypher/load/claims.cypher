MATCH (claim:TiefinderClaim) RETURN properties(claim) AS claim
