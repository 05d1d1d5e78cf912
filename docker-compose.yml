# Tundish with Prometheus and Grafana on one machine. docs/deployment.md has the commands, and the overrides in
# deploy/compose for PostgreSQL, a GPU and a miner in another cloud.
name: tundish

x-hardened: &hardened
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  pids_limit: 1024
  logging: {driver: json-file, options: {max-size: 20m, max-file: "5"}}

x-tundish: &tundish
  <<: *hardened
  image: ${TUNDISH_IMAGE:-tundish}
  pull_policy: never
  depends_on:
    secrets: {condition: service_completed_successfully}

x-settings: &settings
  TUNDISH_DATABASE: /var/lib/tundish

x-service: &service
  <<: *tundish
  command: [serve]
  restart: unless-stopped
  healthcheck: {test: [CMD, container, health], interval: 10s, timeout: 8s, start_period: 60s}
  volumes:
    - data:/var/lib/tundish
    - public-secrets:/secrets/public:ro
    - service-secrets:/secrets/services:ro

x-command: &command
  <<: *tundish
  healthcheck: {disable: true}
  environment: {<<: *settings, TUNDISH_TOKENS: /secrets/services/tokens}
  volumes:
    - data:/var/lib/tundish
    - backups:/backups
    - admin-secrets:/secrets/admin:ro
    - public-secrets:/secrets/public:ro
    - service-secrets:/secrets/services

services:
  # Runs first. It makes the tokens and passwords once, and renews the certificates.
  secrets:
    <<: *hardened
    image: ${TUNDISH_IMAGE:-tundish}
    build: {context: ., dockerfile: deploy/Dockerfile}
    entrypoint: [tundish, secrets, /secrets]
    environment: {TUNDISH_HOSTS: "${TUNDISH_HOSTS:-}"}
    network_mode: none
    healthcheck: {disable: true}
    volumes:
      - admin-secrets:/secrets/admin
      - public-secrets:/secrets/public
      - service-secrets:/secrets/services
      - miner-secrets:/secrets/miner
      - grafana-secrets:/secrets/grafana
      - postgres-secrets:/secrets/postgres

  # The console is plain HTTP on the host's loopback. The gateway's own calls use TLS.
  gateway:
    <<: *service
    command: [serve, --mesh-tls]
    environment: {TUNDISH_SERVICE: gateway}
    ports: ["127.0.0.1:7400:7400"]
    mem_limit: 4g
    volumes: [public-secrets:/secrets/public:ro]

  graph:
    <<: *service
    environment: {<<: *settings, TUNDISH_SERVICE: graph}
    ports: ["127.0.0.1:7401:7400"]
    mem_limit: 6g

  link-prediction:
    <<: *service
    environment: {<<: *settings, TUNDISH_SERVICE: link-prediction}
    ports: ["127.0.0.1:7402:7400"]
    mem_limit: 8g

  property:
    <<: *service
    environment: {<<: *settings, TUNDISH_SERVICE: property}
    ports: ["127.0.0.1:7403:7400"]
    mem_limit: 6g

  diagnosis:
    <<: *service
    environment: {<<: *settings, TUNDISH_SERVICE: diagnosis}
    ports: ["127.0.0.1:7404:7400"]
    mem_limit: 4g

  route:
    <<: *service
    environment: {<<: *settings, TUNDISH_SERVICE: route}
    ports: ["127.0.0.1:7405:7400"]
    mem_limit: 4g

  reasoning-evaluator:
    <<: *service
    environment: {<<: *settings, TUNDISH_SERVICE: reasoning-evaluator}
    ports: ["127.0.0.1:7406:7400"]
    mem_limit: 4g

  # Only the evaluator calls it, over mutual TLS, so its port is not published.
  rule-miner:
    <<: *service
    environment: {TUNDISH_SERVICE: rule-miner, TUNDISH_DATABASE: /var/lib/tundish-miner}
    mem_limit: 2g
    volumes:
      - miner-data:/var/lib/tundish-miner
      - public-secrets:/secrets/public:ro
      - miner-secrets:/secrets/miner:ro

  prometheus:
    <<: *hardened
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus, --storage.tsdb.retention.time=90d]
    restart: unless-stopped
    healthcheck: {test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"], interval: 10s}
    ports: ["127.0.0.1:9090:9090"]
    mem_limit: 1g
    volumes: [./deploy/prometheus:/etc/prometheus:ro, prometheus-data:/prometheus]

  grafana:
    <<: *hardened
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    # The user who owns its password, in the group that owns its data.
    user: "10001:0"
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/operations.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    depends_on:
      secrets: {condition: service_completed_successfully}
    restart: unless-stopped
    healthcheck: {test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"], interval: 10s}
    ports: ["127.0.0.1:3000:3000"]
    mem_limit: 1g
    volumes:
      - ./deploy/grafana:/etc/grafana/provisioning:ro
      - grafana-data:/var/lib/grafana
      - grafana-secrets:/secrets/grafana:ro

  # The command line: docker compose run --rm tundish status
  tundish:
    <<: *command
    profiles: [command]

  demo:
    <<: *command
    profiles: [demo]
    command: [demo]
    depends_on:
      graph: &healthy {condition: service_healthy}
      link-prediction: *healthy
      property: *healthy
      diagnosis: *healthy
      route: *healthy
      reasoning-evaluator: *healthy

volumes:
  data:
  miner-data:
  backups:
  prometheus-data:
  grafana-data:
  admin-secrets:
  public-secrets:
  service-secrets:
  miner-secrets:
  grafana-secrets:
  postgres-secrets:
