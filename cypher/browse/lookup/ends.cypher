// In columns, which are quicker to send than rows.
UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node AND <<id>> IS NOT NULL
RETURN collect(node), collect(<<key>>), collect(<<id>>), collect(<<name>>), collect(n:<<person>>)
