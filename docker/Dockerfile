# Build from the repository's root: docker build -f docker/Dockerfile -t packraid .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install-packages scripts/
COPY scripts/packages/build.txt scripts/packages/package.txt scripts/packages/
RUN scripts/install-packages build package
COPY . .
RUN scripts/package

FROM ${BASE}
COPY --from=build /src/build/packages/packraid_*.deb /tmp/
# The package depends on every library that the program links. The system's authorities are for identity providers.
# A new named volume takes its owner and mode from the folder over which it is mounted.
RUN apt-get -qq update \
    && DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends \
       /tmp/packraid_*.deb openssl ca-certificates \
    && apt-get clean && rm -r /var/lib/apt/lists/* /tmp/packraid_*.deb \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin packraid \
    && install -d -o packraid -g packraid /data /backups /reports /secrets /grafana-secret /host-secrets /database-secret
COPY docker/make-secrets /usr/local/bin/
# COPY keeps the mode that the umask of the clone gave.
RUN chmod 755 /usr/local/bin/make-secrets
USER 10001:10001
WORKDIR /tmp
EXPOSE 7400 7401 7410 7411 7480 7481 7400/udp 7401/udp
CMD ["packraid", "--help"]
