// A sieve that loses nothing. Only plain ASCII is folded here as in Python, so any other text is let through.
any(lowered IN [toLower(<<text>>)] WHERE any(piece IN $pieces WHERE lowered CONTAINS piece) OR NOT <<text>> =~ '\\p{ASCII}*')
