MERGE (run:TiefinderRun {id: $run.id})
SET run = $run
WITH run WHERE $leads IS NOT NULL
CREATE (:TiefinderRunLeads {run: run.id, leads: $leads})
