UNWIND $id AS id
MATCH ()-[p:<<predicted>>]->() WHERE id(p) = id AND p._tiefinder = 'predicted'
DELETE p
