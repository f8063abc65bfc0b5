MATCH (withdrawal:TiefinderWithdrawal {job: $job}) RETURN properties(withdrawal) AS withdrawal
