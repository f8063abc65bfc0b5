MATCH (stored:TiefinderRunLeads {run: $run}) RETURN stored.leads AS leads
