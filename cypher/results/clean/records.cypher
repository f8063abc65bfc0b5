CALL () { MATCH (stored:TiefinderRunLeads|TiefinderWithdrawal) DELETE stored }
CALL () { MATCH (run:TiefinderRun) DELETE run RETURN count(*) AS runs }
CALL () { MATCH (verdict:TiefinderVerdict) WHERE $verdicts DELETE verdict RETURN count(*) AS verdicts }
CALL () { MATCH (schema:TiefinderSchema) REMOVE schema.projected }
RETURN runs, verdicts
