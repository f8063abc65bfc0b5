// `ages` has, by rank, a lead's first run and the microsecond at which it was first seen.
CALL () { MATCH (withdrawal:TiefinderWithdrawal {job: $job}) DELETE withdrawal }
MATCH ()-[p:<<predicted>> {_tiefinder: 'predicted', job: $job}]->()
WITH p, $ages[toString(p.rank)] AS age WHERE age IS NOT NULL
SET p.first_run = age[0], p.first_seen = datetime.fromEpoch(age[1] / 1000000, age[1] % 1000000 * 1000)
