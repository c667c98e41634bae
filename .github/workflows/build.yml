name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  # Run by hand on a branch, it makes the packages and images, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Add the loopback addresses that the tests call from
        if: runner.os == 'macOS'
        run: for host in {2..254}; do sudo ifconfig lo0 alias "127.0.0.$host"; done
      - run: cargo run --locked -- --version
      - run: cargo test --locked

  package:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      MATURIN: maturin>=1.17,<2
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os != 'Linux'
        run: pip install "$MATURIN" && scripts/release
      # A program needs the glibc that it was linked with, and RHEL 9's is the oldest supported.
      - name: Build on RHEL 9's glibc
        if: runner.os == 'Linux'
        run: |
          docker run --rm -e MATURIN -v "$PWD:/src" -w /src -v "$(rustc --print sysroot):/opt/rust:ro" almalinux:9 bash -ec '
            dnf install -qy gcc gzip tar python3.12-pip
            python3.12 -m pip install "$MATURIN"
            PATH=/opt/rust/bin:$PATH scripts/release'
      - name: Check that the programs start on Debian 12 and RHEL 9
        if: runner.os == 'Linux'
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked --strip-components 1
          unzip -qj dist/*.whl '*.so' -d unpacked
          scripts/check-glibc unpacked/tiltyard unpacked/tiltyard-server unpacked/*.so
          for system in debian:12 almalinux:9; do
            docker run --rm -v "$PWD/unpacked:/hall:ro" "$system" sh -c '/hall/tiltyard --version && /hall/tiltyard-server --version'
          done
      - name: Play a match with the wheel
        run: |
          pip install dist/*.whl
          python -c "import tiltyard; print(tiltyard.evaluate(lambda turn: turn.choices[0], 'arena/feint', against='hard', matches=1))"
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.os }}
          path: dist/*

  image:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    strategy:
      matrix:
        include:
          - { arch: amd64, os: ubuntu-24.04 }
          - { arch: arm64, os: ubuntu-24.04-arm }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      IMAGE: tiltyard:${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build -t "$IMAGE" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
      - name: Check that it serves
        run: docker run --rm "$IMAGE" timeout 30 sh -c 'tiltyard-server & until tiltyard-server healthcheck; do sleep 1; done'
      - run: docker save -o "${{ matrix.arch }}.tar" "$IMAGE"
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.arch }}
          path: ${{ matrix.arch }}.tar

  # Only these two jobs may write, and they run none of the code that was built.
  release:
    if: github.ref_type == 'tag'
    needs: [build, package, image]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: package-*
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" ./*.tar.gz ./*.whl --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  publish-image:
    if: github.ref_type == 'tag'
    needs: [build, package, image]
    runs-on: ubuntu-latest
    permissions:
      packages: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: image-*
          merge-multiple: true
      - run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,} version=${GITHUB_REF_NAME#v}
          docker login ghcr.io -u "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for arch in amd64 arm64; do
            docker load -i "$arch.tar"
            docker tag "tiltyard:$arch" "$image:$version-$arch"
            docker push "$image:$version-$arch"
          done
          tags=(-t "$image:$version")
          # A pre-release, such as 1.0.0-rc.1, is not the latest.
          [[ $version == *-* ]] || tags+=(-t "$image:latest")
          docker buildx imagetools create "${tags[@]}" "$image:$version-amd64" "$image:$version-arm64"
        env:
          GH_TOKEN: ${{ github.token }}
