// A read of the leads is whole if this gives the same before and after it, and `committing` is false.
OPTIONAL MATCH (run:TiefinderRun {outcome: 'published'})
RETURN max(run.started) AS latest,
       EXISTS { MATCH (lease:TiefinderLease) WHERE lease.committing IS NOT NULL AND lease.expires > timestamp() }
         AS committing
