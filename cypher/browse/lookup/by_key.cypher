// As one list, since two runs' leads name hundreds of thousands.
MATCH (n:<<entity>>) WHERE <<key>> IN $keys
RETURN collect([id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]) AS entities
