UNWIND $page AS node
MATCH (n:<<label>>) WHERE id(n) = node AND <<key>> IS NOT NULL
RETURN collect(node) AS nodes, collect(<<key>>) AS keys, collect(<<name>>) AS names,
       collect([label IN labels(n) WHERE label IN $labels]) AS labels
