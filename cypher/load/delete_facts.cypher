UNWIND $ids AS id
MATCH ()-[fact]->() WHERE id(fact) = id AND fact._tiefinder IS NOT NULL
DELETE fact
