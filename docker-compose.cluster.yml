# PostgreSQL, two replicas behind a proxy, and two session hosts. See docs/deploy.md.
#
#   docker compose -f docker-compose.cluster.yml up -d --build
#
# It takes the variables of docker-compose.yml, and shares that file's volumes, so a deployment that moves here keeps
# its keys and its certificate. That certificate names `raid` and `session`, so the proxy and the hosts go by those.

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Rotates, unlike the default.

x-after-secrets: &after-secrets
  secrets:
    condition: service_completed_successfully

x-server: &server
  <<: *confined
  image: packraid:local
  command: [packraid, serve]
  restart: unless-stopped
  healthcheck:
    test: [CMD, packraid, health]
    interval: 5s
    timeout: 5s
    retries: 3
    start_period: 60s

x-settings: &settings
  PACKRAID_LISTEN: "0.0.0.0:7400"
  PACKRAID_WEB: "0.0.0.0:7410"
  PACKRAID_ADMIN: "0.0.0.0:7480"
  PACKRAID_SERVER: "127.0.0.1:7400"
  PACKRAID_TLS_CERT: /secrets/tls.crt
  PACKRAID_TLS_KEY: /secrets/tls.key
  PACKRAID_TLS_CA: /secrets/ca.crt
  PACKRAID_WEB_ORIGIN: "${PACKRAID_WEB_ORIGIN:-}"
  PACKRAID_LOG_FORMAT: json

x-ledger: &ledger
  PACKRAID_KEYS: /secrets/keys
  PACKRAID_LEDGER: "postgresql://packraid@postgres/packraid"
  PACKRAID_LEDGER_PASSWORD_FILE: /database-secret/password

x-replica: &replica
  <<: *server
  environment:
    <<: [*settings, *ledger]
    PACKRAID_ONLY: raid
    PACKRAID_SESSION_HOSTS: "session:7400"
    PACKRAID_ADDRESS_CONNECTIONS: "50000" # Every client comes from the proxy's address.
    PACKRAID_STOP_GRACE: "20"
  stop_grace_period: 30s
  networks: [default, database]
  volumes: ["secrets:/secrets:ro", "database-secret:/database-secret:ro"]
  depends_on: &after-postgres
    postgres:
      condition: service_healthy

x-host-settings: &host-settings
  <<: *settings
  PACKRAID_ONLY: session
  PACKRAID_DATAGRAM: "0.0.0.0:7400" # Publish it under the same number as gRPC's port.
  PACKRAID_RAID_SERVER: "raid:7400"
  PACKRAID_PUBLIC_KEYS: /secrets/public-keys.json
  PACKRAID_SERVICE_TOKEN_FILE: /secrets/host-token
  PACKRAID_STOP_GRACE: "110"

x-host: &host
  <<: *server
  stop_grace_period: 120s
  networks:
    default:
      aliases: [session]
  # Neither the key that signs tokens nor the database's password.
  volumes: ["host-secrets:/secrets:ro"]
  depends_on: [proxy]

services:
  # Runs once before the others, and is the only one that may write secrets. Each run renews the hosts' token.
  secrets:
    <<: *confined
    image: packraid:local
    build:
      context: .
      dockerfile: docker/Dockerfile
    command: [make-secrets, /secrets, /grafana-secret, /host-secrets, /database-secret]
    environment:
      PACKRAID_HOST: "${PACKRAID_HOST:-127.0.0.1}"
      PACKRAID_KEYS: /secrets/keys
    volumes:
      - "secrets:/secrets"
      - "grafana-secret:/grafana-secret"
      - "host-secrets:/host-secrets"
      - "database-secret:/database-secret"
    network_mode: none

  postgres:
    <<: *confined
    image: postgres:15-bookworm
    restart: unless-stopped
    user: postgres
    group_add: ["10001"] # The password's group.
    environment:
      POSTGRES_USER: packraid
      POSTGRES_PASSWORD_FILE: /database-secret/password
      POSTGRES_INITDB_ARGS: --data-checksums
    # Over TCP, since the server that makes the database at the first start has only a socket.
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, packraid]
      interval: 2s
      timeout: 5s
      retries: 3
      start_period: 60s
    stop_grace_period: 60s
    shm_size: 256m
    tmpfs: [/tmp, "/run/postgresql:uid=999,gid=999"] # The ids of the user postgres.
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql/data", "database-secret:/database-secret:ro"]
    depends_on: *after-secrets

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:7480:7480"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:7483:7480"]

  proxy:
    <<: *confined
    image: haproxy:2.6
    restart: unless-stopped
    # The image's own signal closes the ports and then waits for streams that never end.
    stop_signal: SIGTERM
    ports:
      - "${PACKRAID_BIND:-127.0.0.1}:7400:7400"
      - "${PACKRAID_BIND:-127.0.0.1}:7410:7410"
    networks:
      default:
        aliases: [raid]
    volumes: ["./docker/haproxy:/usr/local/etc/haproxy:ro"]
    depends_on:
      replica-1:
        condition: service_healthy
      replica-2:
        condition: service_healthy

  host-1:
    <<: *host
    environment:
      <<: *host-settings
      PACKRAID_ADVERTISE: "${PACKRAID_HOST:-127.0.0.1}:7401"
      PACKRAID_ADVERTISE_WEB: "${PACKRAID_HOST:-127.0.0.1}:7411"
    ports:
      - "${PACKRAID_BIND:-127.0.0.1}:7401:7400"
      - "${PACKRAID_BIND:-127.0.0.1}:7411:7410"
      - "127.0.0.1:7481:7480"
      - "${PACKRAID_BIND:-127.0.0.1}:7401:7400/udp"

  host-2:
    <<: *host
    environment:
      <<: *host-settings
      PACKRAID_ADVERTISE: "${PACKRAID_HOST:-127.0.0.1}:7402"
      PACKRAID_ADVERTISE_WEB: "${PACKRAID_HOST:-127.0.0.1}:7412"
    ports:
      - "${PACKRAID_BIND:-127.0.0.1}:7402:7400"
      - "${PACKRAID_BIND:-127.0.0.1}:7412:7410"
      - "127.0.0.1:7482:7480"
      - "${PACKRAID_BIND:-127.0.0.1}:7402:7400/udp"

  # For `docker compose run --rm tools packraid ...`. /data is the ledger of docker-compose.yml, to copy from.
  tools:
    <<: *confined
    profiles: [tools]
    image: packraid:local
    init: true
    environment:
      <<: *ledger
      PACKRAID_SERVER: "raid:7400"
      PACKRAID_TLS_CA: /secrets/ca.crt
      TMPDIR: /backups # An audit takes a copy of the ledger, which may not fit in memory.
    networks: [default, database]
    volumes: ["secrets:/secrets:ro", "database-secret:/database-secret:ro", "backups:/backups", "ledger:/data"]
    depends_on: *after-postgres

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v2.53.3
    command: [--config.file=/etc/prometheus/cluster.yml, --storage.tsdb.path=/prometheus]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./docker/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /grafana-secret/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/packraid.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    group_add: ["10001"] # The password's group.
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - "./docker/grafana/datasources:/etc/grafana/provisioning/datasources:ro"
      - "./docker/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro"
      - "grafana-secret:/grafana-secret:ro"
      - "grafana:/var/lib/grafana"
    depends_on: *after-secrets

networks:
  # Hosts and the proxy are not on it.
  database:
    internal: true

volumes:
  postgres:
  ledger:
  backups:
  secrets:
  host-secrets:
  database-secret:
  grafana-secret:
  prometheus:
  grafana:
