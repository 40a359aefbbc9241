FROM python:3.11-slim-bookworm
# For `kropki backup` and `kropki restore`. Its release must be that of the server in compose.yaml.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client-15 \
    && rm -r /var/lib/apt/lists
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt /source && rm -r /source \
    && useradd --system kropki && install -d -o kropki /data
USER kropki
ENV KROPKI_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
# A start may have to upgrade the database first. The period ends with the first good answer.
HEALTHCHECK --start-period=1h CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://localhost:8000/healthz')"]
CMD ["kropki", "serve", "--host", "0.0.0.0"]
