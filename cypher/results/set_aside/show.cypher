UNWIND $matches AS each
MATCH (a) WHERE id(a) = each.start
MATCH (b) WHERE id(b) = each.end
CREATE (a)-[p:POSSIBLY_SAME]->(b) SET p = each.properties
