# One hall on three nodes. docs/cluster.md explains it.
name: tiltyard-cluster

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options:
      max-size: 10m
      max-file: "5"

x-node: &node
  <<: *service
  image: tiltyard-node
  pull_policy: never
  environment:
    TILTYARD_DATABASE: postgres://tiltyard@postgres/tiltyard
    TILTYARD_NATS: nats://nats
    TILTYARD_SSH: 0.0.0.0:7822
    # Only the balancer reaches a node, and it says who is calling.
    TILTYARD_TRUSTED_PROXIES: 0.0.0.0/0
    TILTYARD_PUBLIC_URL: ${TILTYARD_PUBLIC_URL:-}
    TILTYARD_ENTRY_CODE: ${TILTYARD_ENTRY_CODE:-}
    TILTYARD_HALL_NAME: ${TILTYARD_HALL_NAME:-}
    TILTYARD_GREETING: ${TILTYARD_GREETING:-}
  depends_on:
    postgres:
      condition: service_healthy
    nats:
      condition: service_started

services:
  # The one build, for all three.
  node1:
    <<: *node
    build: .
  node2: *node
  node3: *node

  # Neither service is published, so neither has a password.
  postgres:
    <<: *service
    image: postgres:15
    environment:
      POSTGRES_USER: tiltyard
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U tiltyard
      interval: 2s
      start_period: 60s

  nats:
    <<: *service
    image: nats:2

  balancer:
    <<: *service
    image: haproxy:lts
    ports:
      - "7878:7878"
      - "7822:7822"
    configs:
      - source: haproxy
        target: /usr/local/etc/haproxy/haproxy.cfg
    depends_on:
      node1:
        condition: service_healthy

configs:
  haproxy:
    content: |
      resolvers docker
        parse-resolv-conf
        hold valid 1s

      defaults
        timeout connect 1s
        timeout client 5m
        timeout server 5m
        timeout check 2s
        balance leastconn
        option redispatch 1
        option httpchk GET /healthz
        # With 503 a service is down, and play may go on.
        http-check expect status 200,503
        default-server check port 7878 inter 500ms fall 2 rise 1 resolvers docker init-addr last,libc,none on-marked-down shutdown-sessions

      listen web
        mode http
        bind :7878
        timeout http-request 10s
        http-request deny if { path /metrics }
        http-request set-header X-Forwarded-For %[src]
        server node1 node1:7878
        server node2 node2:7878
        server node3 node3:7878

      listen ssh
        bind :7822
        server node1 node1:7822
        server node2 node2:7822
        server node3 node3:7822

volumes:
  data:
