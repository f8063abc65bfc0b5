MATCH (erasure:TiefinderErasure) RETURN erasure.digests AS digests ORDER BY erasure.id
