MATCH (erasure:TiefinderErasure) WHERE erasure.id IN $ids DELETE erasure
