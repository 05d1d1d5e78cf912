# They take the settings that docker-compose.yml gives the real images.
FROM localhost/tundish-stand-ins AS prometheus
RUN install -d -o nobody /prometheus
USER nobody
ENTRYPOINT ["prometheus"]

FROM localhost/tundish-stand-ins AS postgres
ENV PATH=/usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin PGDATA=/var/lib/postgresql/data
COPY start-postgres /usr/bin/
ENTRYPOINT ["start-postgres"]
