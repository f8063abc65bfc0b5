CREATE (withdrawal:TiefinderWithdrawal) SET withdrawal = $withdrawal
