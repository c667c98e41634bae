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
  # A drained node exits 0, and stays stopped. One that Docker stops must exit with another code,
  # or it would stay stopped after a reboot too.
  restart: on-failure
  command:
    - sh
    - -c
    - |
      trap 'kill $$!; wait $$! && exit 143' TERM INT
      TILTYARD_NATS=nats://$$(cat /run/nats/token)@nats tiltyard-server & wait $$!
  volumes:
    - postgres-socket:/run/postgresql:ro
    - nats-token:/run/nats:ro
  environment:
    TILTYARD_DATABASE: postgres://tiltyard@%2Frun%2Fpostgresql/tiltyard
    TILTYARD_SSH: 0.0.0.0:7822
    # The balancer, and Caddy or any other proxy that stands before it.
    TILTYARD_TRUSTED_PROXIES: ${TILTYARD_NETWORK:-10.78.78}.2${TILTYARD_DOMAIN:+,${TILTYARD_NETWORK:-10.78.78}.3}${TILTYARD_TRUSTED_PROXIES:+,${TILTYARD_TRUSTED_PROXIES}}
    TILTYARD_DOMAIN: ${TILTYARD_DOMAIN:-}
    TILTYARD_PUBLIC_URL: ${TILTYARD_PUBLIC_URL:-}
    TILTYARD_ENTRY_CODE: ${TILTYARD_ENTRY_CODE:-}
    TILTYARD_PUBLIC: ${TILTYARD_PUBLIC:-}
    TILTYARD_METRICS_TOKEN: ${TILTYARD_METRICS_TOKEN:-}
    TILTYARD_KEEP_DAYS: ${TILTYARD_KEEP_DAYS:-}
    TILTYARD_KEEP_REPLAYS: ${TILTYARD_KEEP_REPLAYS:-}
    TILTYARD_STORED_MB_PER_DAY: ${TILTYARD_STORED_MB_PER_DAY:-}
    TILTYARD_HALL_NAME: ${TILTYARD_HALL_NAME:-}
    TILTYARD_GREETING: ${TILTYARD_GREETING:-}
    TILTYARD_WEBHOOK: ${TILTYARD_WEBHOOK:-}
    TILTYARD_WEBHOOK_FORMAT: ${TILTYARD_WEBHOOK_FORMAT:-}
  networks: [hall]
  depends_on:
    postgres:
      condition: service_healthy
    nats:
      condition: service_healthy

# Every user of this machine can reach a container's ports, published or not, but only root a volume.
services:
  # The one build, for all three.
  node1:
    <<: *node
    build: .
  node2: *node
  node3: *node

  # It has no network, and so needs no password: the nodes reach it by a socket in a volume.
  postgres:
    <<: *service
    image: postgres:15
    network_mode: none
    environment:
      POSTGRES_USER: tiltyard
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - data:/var/lib/postgresql/data
      - postgres-socket:/var/run/postgresql
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U tiltyard
      interval: 2s
      start_period: 1h

  # It makes its token at the first start.
  nats:
    <<: *service
    image: nats:2-alpine
    command:
      - sh
      - -ec
      - |
        test -s /run/nats/token || tr -dc a-z0-9 </dev/urandom | head -c 40 >/run/nats/token
        echo "authorization { token: \"$$(cat /run/nats/token)\" }" >/tmp/nats.conf
        exec nats-server -c /tmp/nats.conf
    volumes:
      - nats-token:/run/nats
    networks: [hall]
    healthcheck:
      test: test -s /run/nats/token
      interval: 2s

  balancer:
    <<: *service
    image: haproxy:lts
    # Published on loopback alone, until TILTYARD_PUBLIC_URL or TILTYARD_DOMAIN is set.
    extends:
      file: docker-compose.ports.yml
      service: ports${TILTYARD_PUBLIC_URL:+-public}${TILTYARD_DOMAIN:+-https}
    networks:
      hall:
        ipv4_address: ${TILTYARD_NETWORK:-10.78.78}.2
    configs:
      - source: haproxy
        target: /usr/local/etc/haproxy/haproxy.cfg
    depends_on:
      node1:
        condition: service_healthy

  caddy:
    extends:
      file: docker-compose.caddy.yml
      service: caddy${TILTYARD_DOMAIN:+-https}
    environment:
      HALL: balancer:7878

# Its addresses are fixed so that the nodes can trust the balancer's alone.
networks:
  hall:
    ipam:
      config:
        - subnet: ${TILTYARD_NETWORK:-10.78.78}.0/24
          ip_range: ${TILTYARD_NETWORK:-10.78.78}.128/25
          gateway: ${TILTYARD_NETWORK:-10.78.78}.1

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
        option forwardfor
        server node1 node1:7878
        server node2 node2:7878
        server node3 node3:7878

      listen ssh
        bind :7822
        server node1 node1:7822 send-proxy-v2
        server node2 node2:7822 send-proxy-v2
        server node3 node3:7822 send-proxy-v2

volumes:
  data:
  certificates:
  postgres-socket:
  nats-token:
