MATCH (n:<<label>>) RETURN collect(id(n)) AS nodes
