// Read from the count store.
MATCH ()-[p:<<predicted>>]->() RETURN count(p) AS leads
