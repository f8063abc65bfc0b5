// A read of leads or matches is whole if this gives the same before and after it, and `committing` is false.
// A commit may begin or end during this very query, so the flag is read both first and last.
OPTIONAL MATCH (lease:TiefinderLease) WHERE lease.committing IS NOT NULL AND lease.expires > timestamp()
WITH count(lease) AS flags
OPTIONAL MATCH (run:TiefinderRun {outcome: 'published'})
WITH flags, max(run.started) AS latest
OPTIONAL MATCH (schema:TiefinderSchema)
WITH flags, latest, collect(schema.matched_at) AS matched
OPTIONAL MATCH (lease:TiefinderLease) WHERE lease.committing IS NOT NULL AND lease.expires > timestamp()
WITH flags, latest, matched, count(lease) AS later_flags
RETURN latest, matched, flags + later_flags > 0 AS committing
