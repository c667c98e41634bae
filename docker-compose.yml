services:
  server:
    build: .
    ports:
      - "7878:7878"
      - "7822:7822"
    volumes:
      - data:/data
    environment:
      TILTYARD_SSH: 0.0.0.0:7822
      # What invitations begin with, such as http://192.168.1.20:7878. Set it here, or in .env.
      TILTYARD_PUBLIC_URL: ${TILTYARD_PUBLIC_URL:-}
      # With a code the hall is private. docs/hosting.md has these and all other settings.
      TILTYARD_ENTRY_CODE: ${TILTYARD_ENTRY_CODE:-}
      TILTYARD_HALL_NAME: ${TILTYARD_HALL_NAME:-}
      TILTYARD_GREETING: ${TILTYARD_GREETING:-}
      # How the client's invitations tell someone at this machine to start a second client.
      TILTYARD_PROGRAM: docker compose exec server tiltyard
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "5"
    restart: unless-stopped

volumes:
  data:
