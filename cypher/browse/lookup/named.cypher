MATCH (n:<<entity>>) WHERE <<which>>
RETURN collect(id(n)) AS nodes, collect(<<key>>) AS keys, collect(coalesce(<<id>>, '')) AS ids,
       collect(<<name>>) AS names, collect(n:<<person>>) AS are_people,
       collect(<<aliases>>) AS aliases
