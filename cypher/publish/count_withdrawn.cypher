MATCH (withdrawal:TiefinderWithdrawal {job: $job}) RETURN size(withdrawal.pairs) AS leads
