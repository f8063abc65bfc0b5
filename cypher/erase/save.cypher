UNWIND $erasures AS each
MERGE (erasure:TiefinderErasure {id: each.id}) SET erasure.digests = each.digests
