# Neo4j and the scheduler. docs/running.md says how to start them and load files.
name: tiefinder

x-logging: &logging
  driver: json-file
  options: { max-size: 10m, max-file: "3" }

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, with no slash}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_db_tx__log_rotation_retention__policy: 256M size
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      # The password goes by the environment, so that it shows in no process list.
      test: ["CMD-SHELL", "NEO4J_PASSWORD=\"$${NEO4J_AUTH#*/}\" cypher-shell -u neo4j 'RETURN 1'"]
      interval: 30s
      timeout: 20s
      retries: 5
      start_period: 2m
    stop_grace_period: 2m
    logging: *logging

  scheduler:
    build: { context: .., dockerfile: docker/Dockerfile }
    command: ["schedule", "--every", "${TIEFINDER_EVERY:-6h}", "--json"]
    restart: unless-stopped
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      neo4j: { condition: service_healthy }
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, with no slash}
    volumes:
      - workspace:/workspace
      - ${TIEFINDER_FILES:-./files}:/files:ro
    healthcheck:
      test: ["CMD", "tiefinder", "runs", "status", "--max-age", "${TIEFINDER_MAX_AGE:-24h}"]
      interval: 5m
      timeout: 1m
      start_period: 30m
    logging: *logging

volumes:
  neo4j-data:
  neo4j-logs:
  workspace:
