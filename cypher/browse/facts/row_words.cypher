// Until a load has ended, some of its facts may have the rows of the earlier file.
MATCH (source:TiefinderSource) WHERE source.complete
RETURN source.name AS name, coalesce(source.row_word, "") AS word
