MATCH (run:TiefinderRun) RETURN properties(run) AS run ORDER BY run.started DESC, run.id DESC
