// Every relationship at one node but its leads. `alone` says that the other end has no facts with anyone else.
MATCH (n)-[r]-(other) WHERE id(n) = $node AND coalesce(r._tiefinder <> 'predicted', true)
RETURN <<key>> AS key, <<name>> AS name, r._tiefinder IS NULL AS added,
       CASE WHEN r._tiefinder IS :: INTEGER NOT NULL THEN r.source END AS source,
       other:TiefinderEntity AND NOT other:Person AND NOT EXISTS {
         MATCH (other)-[fact]-(third) WHERE third <> n AND coalesce(fact._tiefinder <> 'predicted', true)
       } AS alone
