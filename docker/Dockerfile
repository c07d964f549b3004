# Build from the repository's root: docker build -f docker/Dockerfile -t packraid .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install-packages scripts/
COPY scripts/packages/build.txt scripts/packages/
RUN scripts/install-packages build
COPY . .
RUN scripts/build release packraid && cmake --install build --prefix /out --strip
# Library packages have versions in their names, so the ones to run with are read off the program.
RUN objdump -p /out/bin/packraid | awk '$1 == "NEEDED" { print "*-linux-gnu/" $2 }' \
    | xargs dpkg --search | cut -d: -f1 | sort -u >/run-packages.txt

FROM ${BASE}
COPY --from=build /run-packages.txt /tmp/
RUN apt-get -qq update \
    && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/run-packages.txt apt-get -qq install --yes --no-install-recommends \
    && apt-get clean && rm -r /var/lib/apt/lists/* /tmp/run-packages.txt \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin packraid \
    && install -d -o packraid -g packraid /data
COPY --from=build /out/bin/packraid /usr/local/bin/
COPY --from=build /out/share/packraid /usr/local/share/packraid
USER 10001:10001
WORKDIR /data
EXPOSE 7400 7401
ENTRYPOINT ["packraid"]
CMD ["--help"]
