// The last statement of every write. The node stays locked until the commit, so nobody takes over between.
MATCH (lock:TiefinderLock)
SET lock.touched = randomUUID()
RETURN coalesce(lock.token = $token, false) AS held
