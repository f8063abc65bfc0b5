MATCH ()-[r:<<types>>]->()
RETURN collect(DISTINCT <<moment>>) AS moments
