# Where both compose files publish the hall. Compose has no "else", so they extend one of these.
services:
  # With no TILTYARD_PUBLIC_URL, only this machine reaches the hall.
  ports:
    ports:
      - "${TILTYARD_PUBLISH_HTTP:-127.0.0.1}:7878:7878"
      - "${TILTYARD_PUBLISH_SSH:-127.0.0.1}:7822:7822"

  # With one, every interface is published. Behind a proxy, set TILTYARD_PUBLISH_HTTP=127.0.0.1.
  ports-public:
    ports:
      - "${TILTYARD_PUBLISH_HTTP:+${TILTYARD_PUBLISH_HTTP}:}7878:7878"
      - "${TILTYARD_PUBLISH_SSH:+${TILTYARD_PUBLISH_SSH}:}7822:7822"

  # With a TILTYARD_DOMAIN, others reach the pages through Caddy alone.
  ports-https: &https
    networks: [hall]
    ports:
      - "${TILTYARD_PUBLISH_HTTP:-127.0.0.1}:7878:7878"
      - "${TILTYARD_PUBLISH_SSH:+${TILTYARD_PUBLISH_SSH}:}7822:7822"
  ports-public-https: *https
