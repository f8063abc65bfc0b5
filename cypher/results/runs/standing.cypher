MATCH ()-[p:<<predicted>> {_tiefinder: 'predicted', job: $job}]->()
RETURN count(p) AS leads, sum(CASE WHEN p.run = $run THEN toFloatOrNull(p.score) END) AS scores
