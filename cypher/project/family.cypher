// FAMILY: spouses, parents and children, siblings and other relatives, and people in one marriage or household.
CALL () {
  MATCH (a:Person:TiefinderEntity)-[fact:SPOUSE_OF|PARENT_OF|SIBLING_OF|RELATIVE_OF]-(b:Person:TiefinderEntity)
  RETURN a, b, type(fact) AS name
  UNION
  MATCH (a:Person:TiefinderEntity)-[:IN_FAMILY]->(g:Family)
  WHERE NOT /*large:*/g:TiefinderLargeGroup/**/
  MATCH (g)<-[:IN_FAMILY]-(b:Person:TiefinderEntity)
  RETURN a, b, g.name AS name
}
WITH a, b, name WHERE a._key < b._key
WITH a, b, name ORDER BY name
RETURN a AS person, b AS other, collect(name) AS through
