# HTTPS for both compose files. Compose has no "else", so they extend one of these.
services:
  # With no TILTYARD_DOMAIN. Unlike a profile, this also removes a Caddy that is running.
  caddy:
    image: caddy:2
    pull_policy: never
    deploy:
      replicas: 0

  caddy-https:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - certificates:/data
    # Its address is fixed so that the hall can trust that alone.
    networks:
      hall:
        ipv4_address: ${TILTYARD_NETWORK:-10.78.78}.3
    environment:
      TILTYARD_DOMAIN: ${TILTYARD_DOMAIN:-}
      # Lines for Caddy's global options, such as `email host@example.org`.
      TILTYARD_CADDY_OPTIONS: ${TILTYARD_CADDY_OPTIONS:-}
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "5"
    # The domain may be typed as a URL, whose scheme and path would change what Caddy serves.
    command:
      - sh
      - -c
      - |
        domain=$${TILTYARD_DOMAIN#*://}
        exec caddy run --adapter caddyfile --config - <<END
        {
        	admin off
        	servers {
        		timeouts {
        			read_header 10s
        		}
        	}
        	$$TILTYARD_CADDY_OPTIONS
        }

        $${domain%%/*} {
        	respond /metrics 403
        	reverse_proxy $$HALL {
        		# The hall closes an idle connection after 10 s, and could lose a request with it.
        		transport http {
        			keepalive 5s
        		}
        	}
        }
        END
