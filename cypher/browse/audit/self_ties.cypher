MATCH (n:<<person>>)-[tie]->(n)
WITH n, tie ORDER BY tie.source, tie.row
WITH n, type(tie) AS type, collect(tie) AS ties
RETURN <<name>> AS name, type, size(ties) AS count,
       ties[0].source AS source, ties[0].sheet AS sheet, ties[0].row AS row
