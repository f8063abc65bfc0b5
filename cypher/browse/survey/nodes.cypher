MATCH (n:<<label>>) WITH n LIMIT $sample RETURN collect(id(n)) AS nodes
