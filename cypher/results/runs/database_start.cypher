SHOW DATABASES YIELD databaseID, lastStartTime
RETURN databaseID + toString(lastStartTime) AS started
