MATCH (n:<<label>>) WHERE <<key>> IS NOT NULL
RETURN collect(id(n)) AS nodes, collect(<<key>>) AS keys
