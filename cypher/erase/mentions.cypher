// Neo4j compiles a bound pattern anew for each value, so it is tried on as few as can be.
any(name IN keys(properties) WHERE any(value IN [] + properties[name] WHERE
  CASE WHEN value IS :: STRING NOT NULL THEN CASE WHEN <<may_hold>> THEN value =~ $pattern END END))
