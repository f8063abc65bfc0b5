"""An invented graph that is in Neo4j before tiefinder comes, and that uses some of tiefinder's names."""

from support.graphs import circles

BUILD = """
CALL () {
  UNWIND range(0, 59) AS n
  CREATE (:Person:Staff {personId: n, fullName: 'Worker ' + n, desk: 'D' + n / 10, gender: ['f', 'm'][n % 2],
                         pagerank: n / 7.0, email: n + '@example.org'})
}
CALL () {
  UNWIND range(0, size($ties) - 1) AS i
  MATCH (a:Person {personId: $ties[i][0]}), (b:Person {personId: $ties[i][1]})
  CREATE (a)-[:$(['friendOf', 'friendOf', 'COLLEAGUE'][i % 3])
              {weight: 1 + i % 4, since: date() - duration({days: i})}]->(b)
}
CALL () {
  UNWIND range(0, 11) AS g
  CREATE (firm:Entity:Company {code: g, title: 'Firm ' + g}), (club:Club {name: 'Club ' + g})
  WITH g, firm, club MATCH (p:Person)
  FOREACH (_ IN CASE WHEN p.personId / 5 = g THEN [1] END | CREATE (p)-[:WORKS_AT]->(firm))
  FOREACH (_ IN CASE WHEN (p.personId + 2) / 5 = g THEN [1] END | CREATE (club)-[:HAS_MEMBER]->(p))
}
MATCH (a:Person {personId: 0}), (b:Person {personId: 59})
CREATE (a)-[:PREDICTED {job: 'any', score: 2.0}]->(b), (a)-[:CONFIRMED]->(b), (:Entity {code: 'other'})
"""
MAPPING = """
[graph]
label = "Person"
key = "personId"
name = "fullName"
attributes = ["desk"]
weight = "weight"
time = "since"
{settings}
ties = {{ friendOf = "friend", COLLEAGUE = "COLLEAGUE" }}
memberships = [
    {{ type = "WORKS_AT", label = "Company", kind = "COLLEAGUE", name = "title", key = "code" }},
    {{ type = "HAS_MEMBER", label = "Club", kind = "COLLEAGUE" }},
]
"""


def build(workspace):
    workspace.store.write(BUILD, ties=[[int(a[1:]), int(b[1:])] for a, b in circles()])


def mapping(settings=""):
    return MAPPING.format(settings=settings)


def everything(workspace):
    """Each node, relationship, index and constraint in the database."""
    queries = [
        "MATCH (n) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id",
        "MATCH (a)-[r]->(b) RETURN elementId(r) AS id, type(r), properties(r), id(a), id(b) ORDER BY id",
        "SHOW INDEXES YIELD name, createStatement",
        "SHOW CONSTRAINTS YIELD name, createStatement",
    ]
    return [[row.data() for row in workspace.store.read(query)] for query in queries]
