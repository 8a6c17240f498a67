FROM python:3.11-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv --without-pip /opt/countersign \
    && pip --python /opt/countersign/bin/python install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-trixie
# Backups need a pg_dump that is as new as the server in compose.yaml. Debian keeps only the
# latest build of each package, so its version cannot be pinned further.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data countersign \
    && install -d -o 10001 -g 10001 -m 700 /data
COPY --from=build /opt/countersign /opt/countersign
COPY --chmod=755 deploy/back-up-nightly /usr/local/bin/
ENV PATH=/opt/countersign/bin:$PATH COUNTERSIGN_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["countersign", "serve", "--host", "0.0.0.0", "--port", "8000"]
