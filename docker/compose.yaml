# Furrow on one machine, with PostgreSQL, Prometheus and Grafana. Run ./setup.sh first; see
# docs/reference/deploy.md.
name: furrow

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-furrow: &furrow
  <<: *confined
  image: furrow:0.6.0

services:
  furrow:
    <<: *furrow
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      FURROW_HTTP: 0.0.0.0:8443
      FURROW_TLS_CERT: /etc/furrow/tls/tls.crt
      FURROW_TLS_KEY: /etc/furrow/tls/tls.key
      FURROW_TOKENS: /var/lib/furrow/tokens
      FURROW_STORE: postgresql://furrow@postgres/furrow
      PGPASSWORD: ${POSTGRES_PASSWORD:?run docker/setup.sh first}
    # Folders, not files: a mounted file would not follow its replacement.
    volumes:
      - ./secrets/tls:/etc/furrow/tls:ro
      - tokens:/var/lib/furrow:ro
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8443:8443"]
    networks: [default, store]
    depends_on:
      postgres: {condition: service_healthy}
    # 3 s of drain, 10 s for running calls, and time to hand back jobs.
    stop_grace_period: 30s
    restart: unless-stopped

  # docker compose run --rm token new NAME --scope predict
  token:
    <<: *furrow
    profiles: [tools]
    pull_policy: never
    entrypoint: [furrow, token]
    environment:
      FURROW_TOKENS: /var/lib/furrow/tokens
    volumes: ["tokens:/var/lib/furrow"]
    network_mode: none
    healthcheck: {disable: true}

  # docker compose --profile bridge up, with the BRIDGE_ variables in .env; see docs/reference/brokers.md.
  bridge:
    <<: *furrow
    profiles: [bridge]
    pull_policy: never
    command: fleet ingest ${BRIDGE_ARGUMENTS:-}
    # It names the MQTT session, which must outlast the container.
    hostname: bridge
    environment:
      FURROW_SERVER: furrow:50051
      FURROW_SERVER_CA: /etc/furrow/ca.crt
      FURROW_TOKEN: ${BRIDGE_TOKEN:-}
      FURROW_BROKER_USER: ${BRIDGE_USER:-}
      FURROW_BROKER_PASSWORD: ${BRIDGE_PASSWORD:-}
    volumes:
      - ./secrets/tls/tls.crt:/etc/furrow/ca.crt:ro
      - set-aside:/var/lib/furrow
    depends_on: [furrow]
    restart: unless-stopped

  postgres:
    <<: *confined
    image: postgres:15
    user: postgres
    environment:
      POSTGRES_USER: furrow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/setup.sh first}
    volumes: ["postgres:/var/lib/postgresql/data"]
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    networks: [store]
    healthcheck:
      # Over TCP, as the server that makes the database at the first start has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=furrow]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  prometheus:
    <<: *confined
    image: prom/prometheus:v2.53.5
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../deploy/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run docker/setup.sh first}
    volumes:
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/furrow.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/furrow.yml:ro
      - ../deploy/grafana/dashboard.json:/etc/grafana/dashboards/furrow.json:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    restart: unless-stopped

networks:
  store: {internal: true}

volumes:
  tokens:
  set-aside:
  postgres:
  prometheus:
  grafana:
