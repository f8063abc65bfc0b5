// Takes the lock only if its token is still the one that the caller saw.
MERGE (lock:TiefinderLock {name: 'tiefinder'})
// Writing first makes Neo4j lock the node before the token is read.
SET lock.touched = randomUUID()
WITH lock WHERE coalesce(lock.token, '') = $seen
SET lock.token = $token, lock.holder = $holder
WITH lock
CALL () { MATCH (old:TiefinderLease) DELETE old }
CREATE (:TiefinderLease {token: $token, process: $process, expires: timestamp() + $milliseconds})
RETURN true AS taken
