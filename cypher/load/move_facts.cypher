// A relationship's ends cannot be changed, so it is copied and the original deleted.
UNWIND $moves AS move
MATCH ()-[old]->() WHERE id(old) = move.id
MATCH (a:TiefinderEntity {_key: move.start}), (b:TiefinderEntity {_key: move.end})
CREATE (a)-[new:$(type(old))]->(b)
SET new = properties(old), new._from = move.from, new._to = move.to
DELETE old
