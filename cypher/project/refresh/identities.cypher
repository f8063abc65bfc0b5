UNWIND $page AS node
OPTIONAL MATCH (n) WHERE id(n) = node
RETURN collect(coalesce(n._key, '') + coalesce(toStringOrNull(<<name>>), '')) AS identities
