// A holder that was paused in the middle of a write would otherwise keep its nodes locked.
SHOW TRANSACTIONS YIELD transactionId AS transaction, metaData
WHERE metaData.tiefinder = $token
TERMINATE TRANSACTIONS transaction YIELD message
RETURN message
