// Only a first sieve: the caller looks for whole names in what it gives.
MATCH (n) WHERE NOT n:TiefinderRun|TiefinderRunLeads|TiefinderVerdict|TiefinderClaim|TiefinderErasure|TiefinderWithdrawal
  AND NOT n:TiefinderIdentity|TiefinderHistory|TiefinderSetAside
  AND any(name IN keys(n) WHERE any(value IN [] + n[name] WHERE value IS :: STRING NOT NULL AND value =~ $pattern))
RETURN id(n) AS node, labels(n) AS labels, properties(n) AS properties
