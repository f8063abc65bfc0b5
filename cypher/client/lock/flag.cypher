// Tells readers that a run's commit is under way, during which they would see part of it.
MATCH (lease:TiefinderLease {token: $token})
SET lease.committing = CASE WHEN $committing THEN randomUUID() END
RETURN true AS flagged
