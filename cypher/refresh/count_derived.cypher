MATCH ()-[tie:<<kind>> {_tiefinder: 'derived'}]->() RETURN count(tie) AS ties
