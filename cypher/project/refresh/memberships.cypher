UNWIND $page AS node
MATCH (g:<<label>>)-[m:<<through>>]-(a:Person:TiefinderEntity) WHERE id(g) = node
RETURN collect(id(a)) AS people, collect(node) AS groups, collect(<<period>>) AS periods
