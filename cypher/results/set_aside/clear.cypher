MATCH (p:TiefinderSetAside) DELETE p
