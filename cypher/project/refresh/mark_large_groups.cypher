CALL () { UNWIND $large AS node MATCH (g:TiefinderEntity) WHERE id(g) = node SET g:TiefinderLargeGroup }
CALL () { UNWIND $small AS node MATCH (g) WHERE id(g) = node REMOVE g:TiefinderLargeGroup }
