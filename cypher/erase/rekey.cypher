UNWIND $moves AS move
MATCH (n:TiefinderEntity {_key: move[0]}) SET n._key = move[1]
