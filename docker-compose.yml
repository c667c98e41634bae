services:
  server:
    build: .
    ports:
      - "7878:7878"
    volumes:
      - data:/data
    environment:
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
