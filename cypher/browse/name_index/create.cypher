CREATE FULLTEXT INDEX tiefinder_names IF NOT EXISTS FOR (n:TiefinderEntity) ON EACH [n._terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
