# Keeps every store but the miner's in PostgreSQL.
x-on-postgres: &on-postgres
  environment: {TUNDISH_DATABASE: "postgresql://tundish@postgres/tundish"}
  depends_on:
    postgres: {condition: service_healthy}

services:
  postgres:
    image: ${POSTGRES_IMAGE:-postgres:18}
    command: [postgres, -c, max_connections=300]
    environment: {POSTGRES_USER: tundish, POSTGRES_PASSWORD_FILE: /secrets/postgres/password}
    depends_on:
      secrets: {condition: service_completed_successfully}
    restart: unless-stopped
    healthcheck: {test: [CMD, pg_isready, --host=127.0.0.1, --username=tundish], interval: 5s, start_period: 60s}
    mem_limit: 4g
    shm_size: 256m
    volumes: [postgres-data:/var/lib/postgresql, postgres-secrets:/secrets/postgres:ro]
  graph: *on-postgres
  link-prediction: *on-postgres
  property: *on-postgres
  diagnosis: *on-postgres
  route: *on-postgres
  reasoning-evaluator: *on-postgres
  tundish: *on-postgres

volumes:
  postgres-data:
