# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.12.11-slim-bookworm AS build
RUN python -m venv /opt/facetwatch
ENV PATH=/opt/facetwatch/bin:$PATH
WORKDIR /src
COPY pyproject.toml README.md ./
COPY shared shared
COPY services services
RUN pip install --no-cache-dir ".[fast]"
RUN python -c "from facetwatch.keywords import encoder; from huggingface_hub import hf_hub_download; \
[hf_hub_download(encoder.REPOSITORY, name, local_dir='/opt/encoder') for name in (encoder.NETWORK, encoder.TOKENIZER)]" \
    && chmod -R a+rX /opt/encoder

FROM python:3.12.11-slim-bookworm
COPY --from=build /opt /opt
ENV PATH=/opt/facetwatch/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    FACETWATCH_KAFKA__CLIENT=confluent \
    FACETWATCH_LEARNING__ENCODER_FOLDER=/opt/encoder
RUN useradd --create-home --uid 10001 facetwatch
USER 10001
WORKDIR /home/facetwatch
ENTRYPOINT ["facetwatch"]
CMD ["--help"]
