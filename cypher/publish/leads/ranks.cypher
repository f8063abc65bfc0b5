MATCH ()-[p:<<predicted>>]->() WHERE p.rank IS NOT NULL
RETURN p.job AS job, collect(p.rank) AS ranks
