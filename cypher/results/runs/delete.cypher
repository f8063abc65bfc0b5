CALL () { MATCH (run:TiefinderRun) WHERE run.id IN $ids DELETE run }
CALL () { MATCH (stored:TiefinderRunLeads) WHERE stored.run IN $ids DELETE stored }
