// A read of leads or matches is whole if this gives the same before and after it, and `committing` is false.
OPTIONAL MATCH (run:TiefinderRun {outcome: 'published'})
RETURN max(run.started) AS latest,
       COLLECT { MATCH (schema:TiefinderSchema) RETURN schema.matched_at } AS matched,
       EXISTS { MATCH (lease:TiefinderLease) WHERE lease.committing IS NOT NULL AND lease.expires > timestamp() }
         AS committing
