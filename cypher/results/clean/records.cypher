CALL () { MATCH (stored:TiefinderRunLeads|TiefinderWithdrawal|TiefinderSetAside) DELETE stored }
CALL () { MATCH (run:TiefinderRun) DELETE run RETURN count(*) AS runs }
CALL () { MATCH (verdict:TiefinderVerdict|TiefinderIdentity) WHERE $verdicts DELETE verdict RETURN count(*) AS verdicts }
CALL () { MATCH (entry:TiefinderHistory) WHERE $verdicts DELETE entry }
CALL () { MATCH (schema:TiefinderSchema) REMOVE schema.projected, schema.matched, schema.matched_at, schema.matched_pairs,
          schema.matched_aside }
RETURN runs, verdicts
