MATCH (n:<<entity>>) WHERE ($everyone OR n.aliases IS NOT NULL) AND <<key>> IS NOT NULL
RETURN collect(id(n)) AS nodes, collect(<<key>>) AS keys, collect(coalesce(<<id>>, '')) AS ids,
       collect(<<name>>) AS names, collect(n:<<person>>) AS are_people,
       collect(toStringList([] + coalesce(n.aliases, []))) AS aliases
