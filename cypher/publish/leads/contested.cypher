// The leads between two records that `match` proposes as one.
MATCH (a)-[:POSSIBLY_SAME]->(b)
MATCH (a)-[p:<<predicted>>]-(b)
RETURN p.job AS job, p.rank AS rank
