// Only a first sieve: the caller looks for whole names in what it gives.
MATCH (n) WHERE NOT n:TiefinderRun|TiefinderRunLeads|TiefinderVerdict|TiefinderClaim|TiefinderErasure|TiefinderWithdrawal
  AND NOT n:TiefinderIdentity|TiefinderHistory|TiefinderSetAside
WITH n, properties(n) AS properties WHERE <<mentions>>
RETURN id(n) AS node, labels(n) AS labels, properties
