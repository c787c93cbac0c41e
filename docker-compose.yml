# docker compose up --build --scale cube=4
# Ports are published on loopback only. Set the passwords and PUZZLEBUS_TOKEN before you open them.
name: puzzlebus

x-service: &service
  build: { context: ., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 2m
  environment:
    PUZZLEBUS_NATS_URL: nats://nats:4222
    PUZZLEBUS_NATS_USER: puzzlebus
    PUZZLEBUS_NATS_PASSWORD: ${PUZZLEBUS_NATS_PASSWORD:-services}
    # These come from your shell, or from a file named .env. An empty one counts as not given.
    PUZZLEBUS_TOKEN: ${PUZZLEBUS_TOKEN:-}
    PUZZLEBUS_PUBLIC_URL: ${PUZZLEBUS_PUBLIC_URL:-}
    PUZZLEBUS_ORIGINS: ${PUZZLEBUS_ORIGINS:-}
    PUZZLEBUS_ALLOWED_HOSTS: ${PUZZLEBUS_ALLOWED_HOSTS:-}
    PUZZLEBUS_RETENTION_SECONDS: ${PUZZLEBUS_RETENTION_SECONDS:-}
    PUZZLEBUS_JOB_SECONDS: ${PUZZLEBUS_JOB_SECONDS:-}
    PUZZLEBUS_JOBS_PER_CLIENT: ${PUZZLEBUS_JOBS_PER_CLIENT:-}
    PUZZLEBUS_KEPT_WALLS: ${PUZZLEBUS_KEPT_WALLS:-}
    PUZZLEBUS_MAX_BACKLOG: ${PUZZLEBUS_MAX_BACKLOG:-}
    PUZZLEBUS_STORE_BYTES: ${PUZZLEBUS_STORE_BYTES:-}
    PUZZLEBUS_REDELIVERY_SECONDS: ${PUZZLEBUS_REDELIVERY_SECONDS:-}
    PUZZLEBUS_MAX_DELIVERIES: ${PUZZLEBUS_MAX_DELIVERIES:-}
    PUZZLEBUS_THREADS: ${PUZZLEBUS_THREADS:-}
    PUZZLEBUS_LOG_LEVEL: ${PUZZLEBUS_LOG_LEVEL:-}
  volumes: ["tables:/cache"]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/readyz')"]
    interval: 10s
    start_period: 20s

services:
  nats:
    image: nats:2.10-alpine
    command: [-c, /etc/nats/puzzlebus.conf]
    restart: unless-stopped
    environment:
      PUZZLEBUS_NATS_PASSWORD: ${PUZZLEBUS_NATS_PASSWORD:-services}
      PUZZLEBUS_LISTENER_PASSWORD: ${PUZZLEBUS_LISTENER_PASSWORD:-listener}
    ports: ["127.0.0.1:4222:4222"]
    volumes: ["jobs:/data", "./deploy/nats.conf:/etc/nats/puzzlebus.conf:ro"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 10s
  gateway:
    <<: *service
    command: [gateway, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
  image:
    <<: *service
    command: [worker, image, --health-port, "8080"]
  cube:
    <<: *service
    command: [worker, cube, --health-port, "8080"]
  tiling:
    <<: *service
    command: [worker, tiling, --health-port, "8080"]

volumes:
  jobs:
  tables:
