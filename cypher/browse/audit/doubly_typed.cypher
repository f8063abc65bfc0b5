MATCH (n:<<person>>)
WITH n, [label IN labels(n) WHERE label IN $labels] AS labels WHERE labels <> []
RETURN <<name>> AS name, labels
