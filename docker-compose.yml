# The raid and session services as two containers of one image. See docs/deploy.md.
#
# The services do not authenticate callers, so ports are published on loopback unless PACKRAID_BIND says otherwise.

x-packraid: &packraid
  image: packraid:local
  build:
    context: .
    dockerfile: docker/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s
  logging:
    driver: local # Rotates, unlike the default.

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 30s

services:
  raid:
    <<: *packraid
    command: [serve, --only, raid, --listen, "0.0.0.0:7400", --data, /data]
    ports: ["${PACKRAID_BIND:-127.0.0.1}:7400:7400"]
    # The whole folder: SQLite keeps acknowledged commits in a log beside the database.
    volumes: ["ledger:/data"]
    healthcheck:
      <<: *health
      test: [CMD, packraid, health, --server, "127.0.0.1:7400"]

  session:
    <<: *packraid
    command:
      - serve
      - --only
      - session
      - --listen
      - "0.0.0.0:7401"
      - --advertise
      - "${PACKRAID_HOST:-127.0.0.1}:7401"
      - --raid-server
      - "raid:7400"
    ports: ["${PACKRAID_BIND:-127.0.0.1}:7401:7401"]
    depends_on:
      raid:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: [CMD, packraid, health, --server, "127.0.0.1:7401"]

volumes:
  ledger:
