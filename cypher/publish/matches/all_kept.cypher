// A verdict sets a pair aside, where a load, a mute or an erasure deletes it.
CALL () { MATCH ()-[p:POSSIBLY_SAME]->() RETURN count(p) AS pairs }
CALL () { MATCH (aside:TiefinderSetAside) RETURN count(aside) AS aside }
MATCH (schema:TiefinderSchema) WHERE pairs + aside = schema.matched_pairs + schema.matched_aside
RETURN schema.matched AS state
