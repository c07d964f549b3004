"""Tokens as a studio's backend would mint them, with PyJWT, and channels that carry them."""

import collections
import secrets
import subprocess
import time

import grpc
import jwt
import pytest

KEY = secrets.token_hex(32)


def token(role="operator", subject="tests", key=KEY, lifetime=3600, **claims):
    return jwt.encode({"sub": subject, "role": role, "exp": time.time() + lifetime, **claims}, key, "HS256")


Details = collections.namedtuple("Details", "method timeout metadata credentials wait_for_ready")


class Bearer(
    grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor, grpc.StreamStreamClientInterceptor
):
    def __init__(self, text):
        self.metadata = [("authorization", f"Bearer {text}")]

    def intercept_unary_unary(self, proceed, details, request):
        return proceed(Details(details.method, details.timeout, self.metadata, None, None), request)

    intercept_unary_stream = intercept_stream_stream = intercept_unary_unary


class Caller:
    """A connection of its own. It stands in for a server wherever only its channel is used."""

    def __init__(self, address, text=None, trusted=None):
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        if trusted:
            channel = grpc.secure_channel(
                address, grpc.ssl_channel_credentials(trusted.read_bytes()), options
            )
        else:
            channel = grpc.insecure_channel(address, options)
        self.channel = grpc.intercept_channel(channel, Bearer(text)) if text else channel


def refusal(call, *args, **fields):
    """The status code's name and the reason with which a call fails."""
    with pytest.raises(grpc.RpcError) as failure:
        call(*args, **fields)
    return failure.value.code().name, dict(failure.value.trailing_metadata()).get("packraid-reason")


def certificate(
    folder, name="tls", names="IP:127.0.0.1", days=30, kind="ec -pkeyopt ec_paramgen_curve:P-256"
):
    """Makes a self-signed certificate, and returns its file and its key's."""
    cert, key = folder / f"{name}.crt", folder / f"{name}.key"
    request = f"openssl req -x509 -newkey {kind} -nodes -days {days} -subj /CN=tests"
    more = ["-addext", f"subjectAltName={names}", "-out", cert, "-keyout", key]
    subprocess.run([*request.split(), *more], check=True, capture_output=True)
    return cert, key
