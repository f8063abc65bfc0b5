// Names the columns of a query without running it.
EXPLAIN <<query>>
