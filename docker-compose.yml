services:
  server:
    # The quickest to build: for SQLite alone, and optimised where that counts.
    build:
      context: .
      args:
        PROFILE: quick
        FEATURES: ""
    # Published on loopback alone, until TILTYARD_PUBLIC_URL or TILTYARD_DOMAIN is set.
    extends:
      file: docker-compose.ports.yml
      service: ports${TILTYARD_PUBLIC_URL:+-public}${TILTYARD_DOMAIN:+-https}
    volumes:
      - data:/data
    environment:
      TILTYARD_SSH: 0.0.0.0:7822
      # A name such as hall.example.org, which turns HTTPS on. Set it in .env.
      TILTYARD_DOMAIN: ${TILTYARD_DOMAIN:-}
      # Without that, what invitations begin with, such as http://192.168.1.20:7878.
      TILTYARD_PUBLIC_URL: ${TILTYARD_PUBLIC_URL:-}
      # With a code the hall is private. docs/settings.md has these and all other settings.
      TILTYARD_ENTRY_CODE: ${TILTYARD_ENTRY_CODE:-}
      TILTYARD_PUBLIC: ${TILTYARD_PUBLIC:-}
      TILTYARD_METRICS_TOKEN: ${TILTYARD_METRICS_TOKEN:-}
      TILTYARD_TRUSTED_PROXIES: ${TILTYARD_DOMAIN:+${TILTYARD_NETWORK:-10.78.78}.3${TILTYARD_TRUSTED_PROXIES:+,}}${TILTYARD_TRUSTED_PROXIES:-}
      TILTYARD_KEEP_BACKUPS: ${TILTYARD_KEEP_BACKUPS:-}
      TILTYARD_KEEP_DAYS: ${TILTYARD_KEEP_DAYS:-}
      TILTYARD_KEEP_REPLAYS: ${TILTYARD_KEEP_REPLAYS:-}
      TILTYARD_FREE_MB: ${TILTYARD_FREE_MB:-}
      TILTYARD_STORED_MB_PER_DAY: ${TILTYARD_STORED_MB_PER_DAY:-}
      TILTYARD_HALL_NAME: ${TILTYARD_HALL_NAME:-}
      TILTYARD_GREETING: ${TILTYARD_GREETING:-}
      TILTYARD_WEBHOOK: ${TILTYARD_WEBHOOK:-}
      TILTYARD_WEBHOOK_FORMAT: ${TILTYARD_WEBHOOK_FORMAT:-}
      # How the client's invitations tell someone at this machine to start a second client.
      TILTYARD_PROGRAM: docker compose exec server tiltyard
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "5"
    # A drained server exits 0, and stays stopped. One that Docker stops must exit with another code,
    # or it would stay stopped after a reboot too.
    restart: on-failure
    command:
      - sh
      - -c
      - |
        trap 'kill $$!; wait $$! && exit 143' TERM INT
        tiltyard-server & wait $$!

  caddy:
    extends:
      file: docker-compose.caddy.yml
      service: caddy${TILTYARD_DOMAIN:+-https}
    environment:
      HALL: server:7878

# It is made only for Caddy.
networks:
  hall:
    ipam:
      config:
        - subnet: ${TILTYARD_NETWORK:-10.78.78}.0/24
          ip_range: ${TILTYARD_NETWORK:-10.78.78}.128/25
          gateway: ${TILTYARD_NETWORK:-10.78.78}.1

volumes:
  data:
  certificates:
