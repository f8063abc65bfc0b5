MATCH (lock:TiefinderLock)
SET lock.touched = randomUUID()
WITH lock WHERE lock.token = $token
REMOVE lock.token, lock.holder
WITH lock
MATCH (lease:TiefinderLease {token: $token}) DELETE lease
RETURN true AS released
