MATCH (source:TiefinderSource {name: $name}) DELETE source
