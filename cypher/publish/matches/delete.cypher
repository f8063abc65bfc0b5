UNWIND $id AS id
MATCH ()-[p:POSSIBLY_SAME]->() WHERE id(p) = id AND p._tiefinder = 'predicted'
DELETE p
