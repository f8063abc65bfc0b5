CALL dbms.queryJmx('java.lang:type=Runtime') YIELD attributes
RETURN toString(attributes.StartTime.value) AS started
