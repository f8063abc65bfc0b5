// Only the holder of the lock runs this, so any run that is still marked as running has died.
MATCH (run:TiefinderRun {outcome: 'running'}) SET run.outcome = 'interrupted'
