MATCH (n:<<entity>>) WHERE <<key>> IN $keys RETURN collect(<<key>>) AS keys, collect(id(n)) AS nodes
