# One image for every service and for the command line. From the repository's root:
#   docker build -f deploy/Dockerfile -t tundish .
#   docker build -f deploy/Dockerfile -t tundish-cuda --build-arg CUDA=1 .
# To spare the compile, put the archive of tools/package in deploy/ and add --build-arg ARCHIVE=given.
ARG BASE=debian:bookworm-slim
ARG ARCHIVE=built

FROM ${BASE} AS built
ARG CUDA=
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl
COPY . /source
RUN archive=$(TUNDISH_CUDA=${CUDA} /source/tools/package) && mkdir /unpacked && tar -xzf "$archive" -C /unpacked --strip-components=1

FROM ${BASE} AS given
COPY deploy/tundish-*.tar.gz /archive.tar.gz
RUN mkdir /unpacked && tar -xzf /archive.tar.gz -C /unpacked --strip-components=1

FROM ${ARCHIVE} AS archive

FROM ${BASE}
COPY --from=archive /unpacked /opt/tundish
COPY deploy/container /opt/tundish/bin/
# A new volume takes the owner of the folder that it covers.
RUN useradd --uid 10001 --user-group tundish \
    && install -d -o tundish -g tundish -m 700 /var/lib/tundish /var/lib/tundish-miner /backups /secrets \
       /secrets/admin /secrets/public /secrets/services /secrets/miner /secrets/grafana /secrets/postgres
ENV PATH=/opt/tundish/bin:$PATH GLIBC_TUNABLES=glibc.malloc.hugetlb=1
USER 10001:10001
EXPOSE 7400 7410
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s CMD ["container", "health"]
ENTRYPOINT ["container"]
