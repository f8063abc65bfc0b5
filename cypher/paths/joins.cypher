(NOT type(r) IN $personal OR (startNode(r):<<person>> AND endNode(r):<<person>>))
