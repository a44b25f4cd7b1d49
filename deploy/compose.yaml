# Three nodes of the example application:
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

x-settings: &settings
  ORRERY_SEEDS: a:5701,b:5701,c:5701
  ORRERY_VOTERS: a,b,c
  ORRERY_PORT: "5701"
  ORRERY_BUS_PORT: "5702"
  # The cluster's ports are open only to this project's network.
  ORRERY_ALLOW_PLAINTEXT: "true"
  HTTP_HOST: 0.0.0.0

services:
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
