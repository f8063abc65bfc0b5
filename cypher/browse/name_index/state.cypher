SHOW INDEXES YIELD name, state WHERE name = 'tiefinder_names' RETURN state
