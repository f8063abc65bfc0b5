// Only while the lock is still held: a command that has taken it over needs these.
MATCH (lock:TiefinderLock)
SET lock.touched = timestamp()
WITH lock WHERE lock.token = $token
MATCH (n:TiefinderSchema|TiefinderLock|TiefinderLease)
DELETE n
