UNWIND $nodes AS node
MATCH (n:<<labels>>) WHERE id(n) = node AND NOT n:<<person>>
RETURN collect(node) AS nodes
