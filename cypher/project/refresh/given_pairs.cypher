UNWIND $partners[i] AS partner
MATCH (b:TiefinderEntity) WHERE id(b) = partner[0]
RETURN a AS person, b AS other, partner[1] AS through
