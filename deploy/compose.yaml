# Two workers on the ports that nginx.conf expects. Put KROPKI_ORIGINS, POSTGRES_PASSWORD and any
# other settings in deploy/.env, with single quotes around a value that holds $ or #.
name: kropki

x-worker: &worker
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  volumes: ["data:/data"]
  stop_grace_period: 30s
  env_file: .env
  # These win over the file.
  environment:
    KROPKI_DATA_DIR: /data
    KROPKI_ORIGINS: ${KROPKI_ORIGINS:?such as https://kropki.example}
    DATABASE_URL: postgresql://kropki:${POSTGRES_PASSWORD:?letters and digits}@database/kropki
    REDIS_URL: redis://redis:6379
  depends_on:
    database: { condition: service_healthy }
    redis: { condition: service_started }

services:
  first:
    <<: *worker
    ports: ["127.0.0.1:8001:8000"]
  second:
    <<: *worker
    ports: ["127.0.0.1:8002:8000"]
  database:
    image: postgres:15
    restart: unless-stopped
    volumes: ["database:/var/lib/postgresql/data"]
    environment: { POSTGRES_USER: kropki, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD}" }
    healthcheck: { test: [CMD, pg_isready, -h, localhost, -U, kropki], interval: 5s }
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  database:
