MATCH (lock:TiefinderLock) WHERE lock.token IS NOT NULL
OPTIONAL MATCH (lease:TiefinderLease {token: lock.token})
RETURN lock.token AS token, lock.holder AS holder, coalesce(lease.process, '') AS process,
       lease.expires AS expires, coalesce(lease.expires <= timestamp(), true) AS expired
