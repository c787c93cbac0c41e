# Build from the repository's root: docker build -f deploy/Dockerfile -t puzzlebus:local .
FROM python:3.11 AS build
COPY . /source
RUN python -m venv /opt/puzzlebus && /opt/puzzlebus/bin/pip install -c /source/constraints.txt /source

FROM python:3.11-slim
# The fonts are for titles with emoji, or in other scripts than Latin.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core \
    fonts-noto-core fonts-noto-color-emoji \
    && rm -r /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home puzzlebus && install -d -o puzzlebus /cache
COPY --from=build /opt/puzzlebus /opt/puzzlebus
ENV PATH=/opt/puzzlebus/bin:$PATH \
    PUZZLEBUS_HOST=0.0.0.0 \
    PUZZLEBUS_CACHE=/cache \
    PUZZLEBUS_MODELS=/home/puzzlebus/models \
    NUMBA_CACHE_DIR=/home/puzzlebus/kernels
USER 10001
# The kernels and the models stay out of /cache, where an older volume would hide them.
RUN puzzlebus prepare
EXPOSE 8080
ENTRYPOINT ["puzzlebus"]
CMD ["gateway"]
