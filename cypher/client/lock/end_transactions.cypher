// A transaction whose client is paused or cut off would otherwise keep its nodes locked.
// The second condition spares the transaction that is running this very statement.
SHOW TRANSACTIONS YIELD transactionId AS transaction, metaData, currentQuery
WHERE metaData.tiefinder STARTS WITH $token AND NOT coalesce(currentQuery, '') CONTAINS 'TERMINATE TRANSACTIONS'
TERMINATE TRANSACTIONS transaction YIELD message
RETURN message
