// The lease is a node of its own, so that a long commit, which holds the lock's node, cannot delay this.
MATCH (lease:TiefinderLease {token: $token}) SET lease.expires = timestamp() + $milliseconds
RETURN true AS renewed
