# From the repository's root: docker build -f docker/Dockerfile -t furrow:0.6.0 .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
# The tools come before the source, so that a change to the source keeps their layer.
COPY dev ./
RUN ./dev setup
COPY . ./
RUN ./dev package

FROM ${BASE}
LABEL org.opencontainers.image.title="Furrow" \
      org.opencontainers.image.description="Predicts traction, fuel use and soil conditions"
COPY --from=build /src/build/package/furrow_*.deb /tmp/
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      /tmp/furrow_*.deb ca-certificates \
 && apt-get clean \
 && rm -rf /tmp/furrow_*.deb /var/lib/apt/lists/* \
 && groupadd --gid 10001 furrow \
 && useradd --uid 10001 --gid furrow --home-dir /var/lib/furrow --shell /usr/sbin/nologin furrow \
 && install -d -o furrow -g furrow -m 700 /var/lib/furrow

# Numeric, so that Kubernetes can tell that it is not root.
USER 10001:10001
# On these addresses the service refuses to start until it is given TLS and credentials.
# HTTP stays on loopback until FURROW_HTTP is set, since a proxy may guard only these two ports.
ENV FURROW_LISTEN=0.0.0.0:50051 \
    FURROW_METRICS=0.0.0.0:9464 \
    XDG_DATA_HOME=/var/lib
# The default store goes here. So do SQLite's temporary files, when /tmp is read-only.
WORKDIR /var/lib/furrow
VOLUME /var/lib/furrow
EXPOSE 50051 9464
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["furrow", "health"]
ENTRYPOINT ["furrow"]
CMD ["serve"]
