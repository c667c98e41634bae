services:
  server:
    build: .
    # Published on loopback alone, until TILTYARD_PUBLIC_URL is set.
    extends:
      file: docker-compose.ports.yml
      service: ports${TILTYARD_PUBLIC_URL:+-public}
    volumes:
      - data:/data
    environment:
      TILTYARD_SSH: 0.0.0.0:7822
      # What invitations begin with, such as http://192.168.1.20:7878. Set it here, or in .env.
      TILTYARD_PUBLIC_URL: ${TILTYARD_PUBLIC_URL:-}
      # With a code the hall is private. docs/hosting.md has these and all other settings.
      TILTYARD_ENTRY_CODE: ${TILTYARD_ENTRY_CODE:-}
      TILTYARD_PUBLIC: ${TILTYARD_PUBLIC:-}
      TILTYARD_METRICS_TOKEN: ${TILTYARD_METRICS_TOKEN:-}
      TILTYARD_TRUSTED_PROXIES: ${TILTYARD_TRUSTED_PROXIES:-}
      TILTYARD_HALL_NAME: ${TILTYARD_HALL_NAME:-}
      TILTYARD_GREETING: ${TILTYARD_GREETING:-}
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

volumes:
  data:
