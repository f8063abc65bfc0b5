UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node
RETURN node, <<name>> AS name, [label IN labels(n) WHERE NOT label STARTS WITH 'Tiefinder'] AS labels
