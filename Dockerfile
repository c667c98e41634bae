FROM rust:1.95-bookworm AS build
WORKDIR /src
ARG PROFILE=release
ARG FEATURES=tiltyard-server/cluster

# The dependencies alone, against empty sources, so that a change to the code reuses this layer.
COPY Cargo.toml Cargo.lock ./
COPY .cargo/config.toml .cargo/
COPY protocol/Cargo.toml protocol/
COPY games/Cargo.toml games/
COPY migrations/Cargo.toml migrations/
COPY server/Cargo.toml server/
COPY screens/Cargo.toml screens/
COPY ssh/Cargo.toml ssh/
COPY web/Cargo.toml web/
COPY client-tui/Cargo.toml client-tui/
COPY tests/Cargo.toml tests/
COPY bench/Cargo.toml bench/
COPY python/Cargo.toml python/
RUN for crate in protocol games server screens ssh web client-tui tests bench python; do \
        mkdir $crate/src && touch $crate/src/lib.rs; \
    done \
    && touch migrations/lib.rs \
    && echo 'fn main() {}' > client-tui/src/main.rs \
    && cargo build --locked -p tiltyard --profile "$PROFILE" --features "$FEATURES"

COPY protocol protocol
COPY games games
COPY migrations migrations
COPY server server
COPY screens screens
COPY ssh ssh
COPY web web
COPY client-tui client-tui
# Copied files keep their old times, which cargo would take for "unchanged".
RUN touch */src/*.rs migrations/lib.rs \
    && cargo build --locked -p tiltyard --profile "$PROFILE" --features "$FEATURES" \
    && cp "target/$PROFILE/tiltyard" /

FROM debian:bookworm-slim
RUN useradd --uid 10001 --home-dir /data --create-home tiltyard
# The client needs them to reach an https:// server.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /tiltyard /usr/local/bin/
# The client holds the whole server, and is the server under that name.
RUN ln -s tiltyard /usr/local/bin/tiltyard-server
USER tiltyard
WORKDIR /data
# The client's tokens live in the volume too, so a name outlasts the container.
ENV TILTYARD_LISTEN=0.0.0.0:7878 \
    TILTYARD_DATABASE=/data/tiltyard.db \
    XDG_CONFIG_HOME=/data/config \
    LANG=C.UTF-8
VOLUME /data
EXPOSE 7878 7822
# An upgrade gives 503 for as long as it takes. The start period ends at the first 200.
HEALTHCHECK --interval=5s --timeout=4s --start-period=6h CMD ["tiltyard-server", "healthcheck"]
CMD ["tiltyard-server"]
