# A public desk on one machine. docs/deploying.md is the recipe.
name: countersign

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Which rotates.

x-desk: &desk
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 60s # The desk takes at most 45 seconds to finish what is under way.
  env_file: .env
  environment:
    COUNTERSIGN_URL: https://${DESK_DOMAIN:?Set DESK_DOMAIN in .env}
    COUNTERSIGN_TRUSTED_PROXY: "*" # The proxy's address varies, and the desk has no public port.
    COUNTERSIGN_LOG_FORMAT: json
    DATABASE_URL: postgresql://countersign:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/countersign
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  proxy:
    <<: *service
    image: caddy:2
    stop_grace_period: 60s
    environment:
      DESK_DOMAIN: ${DESK_DOMAIN}
    # IPv4 only: Docker would pass on every IPv6 client under one address, with one rate limit.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443", "0.0.0.0:443:443/udp"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *desk
    command: [countersign, serve, --web-only, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)
      interval: 10s
      timeout: 5s
      start_period: 5m # Migrations.

  worker:
    <<: *desk
    command: [countersign, worker, --heartbeat-file, /tmp/heartbeat]
    healthcheck:
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 5m

  backup:
    <<: *desk
    command: [back-up-nightly, /backups, --keep, "14"]
    volumes:
      - data:/data
      - type: bind
        source: ./backups
        target: /backups
        bind:
          create_host_path: false # It would be root's, and no backup could be written.
    healthcheck:
      test: [CMD-SHELL, "find /backups -maxdepth 1 -name '*.tar.gz' -mmin -1560 | grep -q ."]
      interval: 1m
      start_period: 15m

  postgres:
    <<: *service
    image: postgres:17
    command: [postgres, -c, max_connections=200] # Each process of the desk takes up to 24.
    shm_size: 256mb
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, countersign]
      interval: 5s
      start_period: 1m

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""] # It holds nothing that cannot be lost.

volumes:
  certificates:
  data:
  database:
