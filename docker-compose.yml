# The raid and session services as two containers of one image. See docs/deploy.md.
#
#   PACKRAID_BIND         the host address of the gRPC, web and datagram ports; all other ports stay on loopback
#   PACKRAID_HOST         the name by which clients reach this host
#   PACKRAID_WEB_ORIGIN   where browsers load your web build, such as https://game.example.com; commas between several

x-build: &build
  context: .
  dockerfile: docker/Dockerfile

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Rotates, unlike the default.

x-server: &server
  <<: *confined
  image: packraid:local
  command: [packraid, serve]
  restart: unless-stopped
  healthcheck:
    test: [CMD, packraid, health]
    interval: 10s
    timeout: 5s
    retries: 3
    start_period: 30s

# Settings are variables rather than flags, so that commands run by `docker compose exec` have them too.
x-settings: &settings
  PACKRAID_KEYS: /secrets/keys
  PACKRAID_TLS_CERT: /secrets/tls.crt
  PACKRAID_TLS_KEY: /secrets/tls.key
  PACKRAID_TLS_CA: /secrets/ca.crt
  PACKRAID_WEB_ORIGIN: "${PACKRAID_WEB_ORIGIN:-}"
  PACKRAID_LOG_FORMAT: json

services:
  # Runs once before the others, and is the only one that may write secrets.
  secrets:
    <<: *confined
    image: packraid:local
    build: *build
    command: [make-secrets, /secrets, /grafana-secret]
    environment:
      PACKRAID_HOST: "${PACKRAID_HOST:-127.0.0.1}"
      PACKRAID_KEYS: /secrets/keys
    volumes: ["secrets:/secrets", "grafana-secret:/grafana-secret"]
    network_mode: none

  raid:
    <<: *server
    environment:
      <<: *settings
      PACKRAID_ONLY: raid
      PACKRAID_LISTEN: "0.0.0.0:7400"
      PACKRAID_WEB: "0.0.0.0:7410"
      PACKRAID_ADMIN: "0.0.0.0:7480"
      PACKRAID_SERVER: "127.0.0.1:7400"
      PACKRAID_DATA: /data
      PACKRAID_STOP_GRACE: "20"
    stop_grace_period: 30s
    ports:
      - "${PACKRAID_BIND:-127.0.0.1}:7400:7400"
      - "${PACKRAID_BIND:-127.0.0.1}:7410:7410"
      - "127.0.0.1:7480:7480"
    # The ledger's whole folder: SQLite keeps acknowledged commits in a log beside the database.
    volumes: ["ledger:/data", "backups:/backups", "secrets:/secrets:ro"]
    depends_on:
      secrets:
        condition: service_completed_successfully

  session:
    <<: *server
    environment:
      <<: *settings
      PACKRAID_ONLY: session
      PACKRAID_LISTEN: "0.0.0.0:7401"
      PACKRAID_WEB: "0.0.0.0:7411"
      PACKRAID_DATAGRAM: "0.0.0.0:7401"
      PACKRAID_ADMIN: "0.0.0.0:7481"
      PACKRAID_SERVER: "127.0.0.1:7401"
      PACKRAID_ADVERTISE: "${PACKRAID_HOST:-127.0.0.1}:7401"
      PACKRAID_ADVERTISE_WEB: "${PACKRAID_HOST:-127.0.0.1}:7411"
      PACKRAID_RAID_SERVER: "raid:7400"
      PACKRAID_STOP_GRACE: "110"
    stop_grace_period: 120s
    ports:
      - "${PACKRAID_BIND:-127.0.0.1}:7401:7401"
      - "${PACKRAID_BIND:-127.0.0.1}:7411:7411"
      - "127.0.0.1:7481:7481"
      # Players look for the datagram lane at gRPC's number, so publish both under the same one.
      - "${PACKRAID_BIND:-127.0.0.1}:7401:7401/udp"
    volumes: ["secrets:/secrets:ro"]
    depends_on:
      raid:
        condition: service_healthy

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v2.53.3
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
    depends_on:
      secrets:
        condition: service_completed_successfully

  # The suite starts servers of its own, so it needs neither the network nor the secrets.
  qa:
    <<: *confined
    profiles: [qa]
    build: *build
    init: true
    command: [packraid, cohort, --out, /reports]
    volumes: ["reports:/reports"]
    network_mode: none

volumes:
  ledger:
  backups:
  secrets:
  grafana-secret:
  prometheus:
  grafana:
  reports:
