RETURN EXISTS { MATCH (:TiefinderSchema|TiefinderLock|TiefinderRun) } AS set_up,
       EXISTS { MATCH (:TiefinderSource|TiefinderEntity) } AS loaded,
       COUNT { MATCH (:TiefinderVerdict|TiefinderIdentity|TiefinderHistory) } AS verdicts
