UNWIND $keys AS key
MATCH (n:TiefinderEntity {_key: key})
SET n += $blanks
REMOVE n:TiefinderLargeGroup
