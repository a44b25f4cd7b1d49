# Three nodes of the example application, with a PostgreSQL as their arbiter:
#   docker compose -f deploy/compose.yaml up --build
#   curl localhost:8081/nodes
name: orrery

x-node: &node
  image: orrery-examples:dev
  pull_policy: never
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  mem_limit: 768m
  stop_grace_period: 30s
  depends_on:
    postgres: {condition: service_healthy}

x-settings: &settings
  ORRERY_ARBITER: jdbc:postgresql://postgres/orrery
  ORRERY_ARBITER_USER: orrery
  ORRERY_ARBITER_PASSWORD: &password ${POSTGRES_PASSWORD:-example}
  ORRERY_PORT: "5701"
  ORRERY_BUS_PORT: "5702"
  # The cluster's ports, like the database's, are open only to this project's network.
  ORRERY_ALLOW_PLAINTEXT: "true"
  HTTP_HOST: 0.0.0.0

services:
  postgres:
    image: postgres:17
    environment: {POSTGRES_USER: orrery, POSTGRES_PASSWORD: *password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that makes the database listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, orrery]
      interval: 1s
      retries: 60
  a:
    <<: *node
    build: {context: .., dockerfile: deploy/Dockerfile}
    environment: {<<: *settings, ORRERY_NODE_NAME: a, ORRERY_HOST: a}
    ports: ["127.0.0.1:8081:8080"]
  b:
    <<: *node
    environment: {<<: *settings, ORRERY_NODE_NAME: b, ORRERY_HOST: b}
    ports: ["127.0.0.1:8082:8080"]
  c:
    <<: *node
    environment: {<<: *settings, ORRERY_NODE_NAME: c, ORRERY_HOST: c}
    ports: ["127.0.0.1:8083:8080"]

volumes:
  postgres:
