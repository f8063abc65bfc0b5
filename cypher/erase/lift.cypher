MATCH (erasure:TiefinderErasure {id: $id}) DELETE erasure
