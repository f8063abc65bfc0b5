# Build from the top of the repository: docker build -f docker/Dockerfile -t tiefinder .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY plugin plugin
COPY loaders loaders
COPY cypher cypher
RUN python -m venv /opt/tiefinder && /opt/tiefinder/bin/pip install --no-cache-dir .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 tiefinder && install -d -m 700 -o tiefinder -g tiefinder /workspace
COPY --from=build /opt/tiefinder /opt/tiefinder
# The installed code is read-only for this user, so compiled kernels are kept on the volume.
ENV PATH=/opt/tiefinder/bin:$PATH \
    TIEFINDER_WORKSPACE=/workspace/data \
    NUMBA_CACHE_DIR=/workspace/kernels
USER 10001
WORKDIR /workspace
VOLUME /workspace
HEALTHCHECK --interval=5m --timeout=1m --start-period=30m CMD ["tiefinder", "runs", "status", "--max-age", "24h"]
ENTRYPOINT ["tiefinder"]
CMD ["schedule", "--every", "6h", "--json"]
