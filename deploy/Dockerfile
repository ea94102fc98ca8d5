# From the root of the repository: docker build -f deploy/Dockerfile -t kozyr .
FROM python:3.15-slim AS build
WORKDIR /src
COPY pyproject.toml README.md requirements-dev.txt ./
COPY server server
COPY variants/kozyr_variants variants/kozyr_variants
COPY clients/python/kozyr_client clients/python/kozyr_client
COPY clients/web/kozyr_web clients/web/kozyr_web
# As constraints, the pins install no development tool, and fix the versions that were tested.
RUN python -m venv /opt/kozyr \
    && /opt/kozyr/bin/pip install --no-cache-dir --constraint requirements-dev.txt ".[postgres]"

FROM python:3.15-slim
RUN useradd --uid 10001 --create-home --home-dir /data kozyr
COPY --from=build /opt/kozyr /opt/kozyr
ENV PATH=/opt/kozyr/bin:$PATH KOZYR_HOST=0.0.0.0 KOZYR_DB=/data/kozyr.db
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 50051 8080
# urllib would send the check to HTTP_PROXY, which Docker may set in every container.
HEALTHCHECK --interval=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8080/healthz')"]
ENTRYPOINT ["kozyr"]
CMD ["serve"]
