RETURN EXISTS { MATCH (:TiefinderSchema|TiefinderLock|TiefinderRun) } AS set_up,
       EXISTS { MATCH (:TiefinderSource|TiefinderEntity) } AS loaded,
       COUNT { MATCH (:TiefinderVerdict|TiefinderIdentity) } AS verdicts,
       COUNT { MATCH (:TiefinderHistory) } AS history
