ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/docwitness \
    && /opt/docwitness/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM ${PYTHON_IMAGE}
# Debian keeps only the latest version of each package, so a pin would soon break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home docwitness \
    && install --directory --owner docwitness --mode 700 /data
COPY --from=build /opt/docwitness /opt/docwitness
ENV PATH=/opt/docwitness/bin:$PATH DOCWITNESS_HOME=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
# tini reaps the git processes that a stopped job leaves behind.
ENTRYPOINT ["tini", "--", "docwitness"]
CMD ["serve", "--host", "0.0.0.0"]
