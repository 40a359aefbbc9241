"""A stand-in for a browser's push service, on loopback. It decrypts by the RFCs, with no help from
the library that the site sends with.
"""

import json
import os
import ssl
import threading
import time
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decode
from django.utils.http import urlsafe_base64_encode as encode

_CURVE = ec.SECP256R1()


class Browser:
    def __init__(self, endpoint):
        self._key, self._secret = ec.generate_private_key(_CURVE), os.urandom(16)
        self._public = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": encode(self._public), "auth": encode(self._secret)}
        self.subscription = {"endpoint": endpoint, "keys": keys}
        self.status, self.location = 201, ""
        self.answer_headers, self.answer = {}, b""
        # While this is clear, the service sends its answer a letter at a time, and never ends it.
        self.is_answering = threading.Event()
        self.is_answering.set()
        self.requests, self.headers = 0, None
        self.messages = []

    def decrypt(self, body):
        """RFC 8291, over RFC 8188."""
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(
            ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, sender)
        )
        info = b"WebPush: info\0" + self._public + sender
        material = HKDF(SHA256(), 32, self._secret, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        return json.loads(
            AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0").removesuffix(b"\2")
        )

    @property
    def texts(self):
        return [message["text"] for message in self.messages]


@cache
def _authority_in(folder):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "push.pem")
    return authority


class PushService(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, folder, delay_seconds=0):
        """Services that share a folder share a certificate's authority."""
        super().__init__(("127.0.0.1", 0), _Handler)
        authority, context = (
            _authority_in(folder),
            ssl.create_default_context(ssl.Purpose.CLIENT_AUTH),
        )
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.socket = context.wrap_socket(
            self.socket, server_side=True, do_handshake_on_connect=False
        )
        self.host = f"127.0.0.1:{self.server_port}"
        self.environment = {
            "KROPKI_PUSH_HOSTS": self.host,
            "REQUESTS_CA_BUNDLE": str(folder / "push.pem"),
            "no_proxy": "127.0.0.1",
        }
        self.browsers, self.signing_keys = {}, set()
        self.delay_seconds, self.clients = delay_seconds, set()

    def new_browser(self):
        path = f"/send/{len(self.browsers)}"
        self.browsers[path] = Browser(f"https://{self.host}{path}")
        return self.browsers[path]

    def check_signature(self, authorization):
        """RFC 8292."""
        fields = dict(
            each.strip().split("=") for each in authorization.removeprefix("vapid").split(",")
        )
        signed, _, signature = fields["t"].rpartition(".")
        numbers = int.from_bytes(decode(signature)[:32]), int.from_bytes(decode(signature)[32:])
        key = ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, decode(fields["k"]))
        key.verify(utils.encode_dss_signature(*numbers), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(decode(signed.split(".")[1]))
        assert claims["aud"] == f"https://{self.host}"
        assert 0 < claims["exp"] - time.time() <= 24 * 60 * 60
        self.signing_keys.add(fields["k"])

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        for browser in self.browsers.values():
            browser.is_answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        answer_at = time.monotonic() + self.server.delay_seconds
        self.server.clients.add(self.client_address)
        browser = self.server.browsers[self.path]
        browser.requests += 1
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.check_signature(self.headers["Authorization"])
        assert (self.headers["Content-Encoding"], int(self.headers["TTL"]) > 0) == (
            "aes128gcm",
            True,
        )
        browser.headers = self.headers
        if not browser.is_answering.is_set():
            self.close_connection = True
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 201 ")
                while not browser.is_answering.wait(0.05):
                    self.wfile.write(b"z")
            return
        if browser.status == 201:
            browser.messages.append(browser.decrypt(body))
        time.sleep(max(0, answer_at - time.monotonic()))
        self.send_response(browser.status)
        self.send_header("Location", browser.location)
        for header in {"Content-Length": len(browser.answer), **browser.answer_headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(browser.answer)

    def log_message(self, *arguments):
        pass
