MATCH (lock:TiefinderLock) WHERE lock.token IS NOT NULL
RETURN lock.token AS token, lock.holder AS holder,
       EXISTS { MATCH (lease:TiefinderLease {token: lock.token}) WHERE lease.expires > timestamp() } AS alive
