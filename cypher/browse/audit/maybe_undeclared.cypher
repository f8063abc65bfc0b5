// Each source's description is JSON, in which `declared` follows the list of labels.
MATCH (n:TiefinderEntity) WHERE any(stated IN n._stated WHERE stated CONTAINS '],false,[')
RETURN <<name>> AS name, n._stated AS stated, n._sources AS sources
