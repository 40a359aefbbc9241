FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --system kropki && install -d -o kropki /data
USER kropki
ENV KROPKI_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://localhost:8000/healthz')"]
CMD ["kropki", "serve", "--host", "0.0.0.0"]
