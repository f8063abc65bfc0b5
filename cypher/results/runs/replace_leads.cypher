MATCH (stored:TiefinderRunLeads {run: $run}) SET stored.leads = $leads
