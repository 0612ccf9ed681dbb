"""The client's side of `ssl`, in place of Pyodide's empty one. Certificates are verified, but nothing is encrypted."""

import os
import re
import socket
import ssl
from collections.abc import Buffer, Callable
from pathlib import Path
from typing import Any, Self

from . import machine, tls_session
from .seams import replace
from .tls_session import Session, SSLCertVerificationError, check_files, want_read
from .unsupported import refuse

type FileName = str | bytes | os.PathLike[str]
type Password = str | bytes | Callable[[], str | bytes] | None

VERSIONS = {
    "TLSv1.2": (ssl.TLSVersion.TLSv1_2, ssl.OP_NO_TLSv1_2),
    "TLSv1.3": (ssl.TLSVersion.TLSv1_3, ssl.OP_NO_TLSv1_3),
}


def _files_of(context: ssl.SSLContext) -> dict[str, str]:
    files: dict[str, str] = vars(context).setdefault("_files", {})
    return files


def _read(name: FileName) -> str:
    try:
        return Path(os.fsdecode(name)).read_text("latin-1")
    except OSError as error:
        # OpenSSL does not say which file it was.
        raise OSError(error.errno, error.strerror) from None


def _trust(context: ssl.SSLContext, text: str) -> None:
    check_files({"ca": text})
    files = _files_of(context)
    files["ca"] = f"{files.get('ca', '')}\n{text}"


def load_verify_locations(
    self: ssl.SSLContext,
    cafile: FileName | None = None,
    capath: FileName | None = None,
    cadata: str | Buffer | None = None,
) -> None:
    if cafile is None and capath is None and cadata is None:
        raise TypeError("cafile, capath and cadata cannot be all omitted")
    if cadata is not None:
        _trust(self, cadata if isinstance(cadata, str) else ssl.DER_cert_to_PEM_cert(bytes(cadata)))
    if cafile is not None:
        _trust(self, _read(cafile))
    # OpenSSL looks in a folder only for files that are named by a hash.
    for path in sorted(Path(os.fsdecode(capath)).glob("*")) if capath else []:
        if re.fullmatch(r"[0-9a-f]{8}\.\d+", path.name):
            _trust(self, _read(path))


def load_default_certs(self: ssl.SSLContext, purpose: object = None) -> None:
    """No public authority is trusted, since no public server can be reached."""
    if os.path.isfile(name := os.environ.get("SSL_CERT_FILE", "")):
        _trust(self, _read(name))


def load_cert_chain(
    self: ssl.SSLContext, certfile: FileName, keyfile: FileName | None = None, password: Password = None
) -> None:
    files = {"cert": _read(certfile), "key": _read(keyfile or certfile)}
    if (secret := password() if callable(password) else password) is not None:
        files["password"] = secret if isinstance(secret, str) else secret.decode()
    check_files(files)
    _files_of(self).update(files)


def _versions_of(context: ssl.SSLContext) -> list[str]:
    lowest, highest = (
        ssl.TLSVersion.TLSv1_3 if bound == ssl.TLSVersion.MAXIMUM_SUPPORTED else bound
        for bound in (context.minimum_version, context.maximum_version)
    )
    if context.protocol not in (ssl.PROTOCOL_TLS, ssl.PROTOCOL_TLS_CLIENT):
        return ["TLSv1.2"] if context.protocol == ssl.PROTOCOL_TLSv1_2 else []
    return [name for name, (it, off) in VERSIONS.items() if lowest <= it <= highest and not context.options & off]


class _Secured:
    """What a socket and an object with two buffers have in common."""

    server_side = session_reused = False
    session = None
    _tls: Session

    def _begin(
        self,
        context: ssl.SSLContext,
        host: str | bytes | None,
        receive: Callable[[int], bytes],
        send: Callable[[bytes], object],
    ) -> None:
        self.context = context
        self.server_hostname = host.decode() if isinstance(host, bytes) else host
        handshake = {
            "versions": _versions_of(context),
            "verifies": context.verify_mode != ssl.CERT_NONE,
            "reports": "first",
            "strict": bool(context.verify_flags & ssl.VERIFY_X509_STRICT),
            "partialChain": bool(context.verify_flags & ssl.VERIFY_X509_PARTIAL_CHAIN),
        } | ({"host": self.server_hostname} if context.check_hostname and host else {})
        self._tls = Session({"files": dict(_files_of(context)), "handshake": handshake}, receive, send)

    def do_handshake(self, block: bool = False) -> None:
        self._tls.shake_hands()

    def read(self, len: int = 1024, buffer: Buffer | None = None) -> Any:  # noqa: ANN401
        if buffer is None:
            return self._tls.read(len)
        view = memoryview(buffer).cast("B")
        data = memoryview(self._tls.read(min(len or view.nbytes, view.nbytes)))
        view[: data.nbytes] = data
        return data.nbytes

    def write(self, data: Buffer) -> int:
        self._tls.shake_hands()
        payload = data if type(data) is bytes else bytes(memoryview(data))
        self._tls.send(payload)
        return len(payload)

    def pending(self) -> int:
        return len(self._tls.early)

    def getpeercert(self, binary_form: bool = False) -> object:
        return self._tls.peer_certificate(binary_form=binary_form)

    def version(self) -> str | None:
        return self._tls.answer.get("version")

    def cipher(self) -> tuple[str, str | None, int] | None:
        name = self._tls.answer.get("cipher")
        return (name, self.version(), 256) if name else None

    def compression(self) -> None:
        return None

    def selected_alpn_protocol(self) -> None:
        return None


def _check_side(context: ssl.SSLContext, server_side: bool) -> None:
    if server_side:
        refuse("a TLS server", "Only clients have TLS here.")
    if context.protocol == ssl.PROTOCOL_TLS_SERVER:
        raise ssl.SSLError(1, "Cannot create a client socket with a PROTOCOL_TLS_SERVER context (_ssl.c:810)")


class SSLObject(_Secured):
    __module__ = "ssl"

    def unwrap(self) -> None:
        return None


class SSLSocket(_Secured, socket.socket):
    __module__ = "ssl"
    do_handshake_on_connect = True

    def connect(self, address: Any) -> None:  # noqa: ANN401
        super().connect(address)
        if self.do_handshake_on_connect:
            self.do_handshake()

    def send(self, data: Buffer, flags: int = 0) -> int:
        return self.write(data)

    def recv(self, buflen: int = 1024, flags: int = 0) -> bytes:
        return self._tls.read(buflen)

    def unwrap(self) -> Self:
        return self


def wrap_socket(
    self: ssl.SSLContext,
    sock: socket.socket,
    server_side: bool = False,
    do_handshake_on_connect: bool = True,
    suppress_ragged_eofs: bool = True,
    server_hostname: str | bytes | None = None,
    session: object = None,
) -> SSLSocket:
    _check_side(self, server_side)
    if self.check_hostname and not server_hostname:
        raise ValueError("check_hostname requires server_hostname")
    timeout = sock.gettimeout()
    secured = SSLSocket(sock.family, sock.type, sock.proto, sock.detach())
    secured.settimeout(timeout)
    secured.do_handshake_on_connect = do_handshake_on_connect

    def receive(size: int) -> bytes:
        try:
            return socket.socket.recv(secured, size)
        except BlockingIOError:
            raise want_read() from None

    secured._begin(self, server_hostname, receive, lambda data: socket.socket.send(secured, data))
    try:
        secured.getpeername()
    except OSError:
        return secured
    try:
        if do_handshake_on_connect:
            secured.do_handshake()
    except OSError:
        secured.close()
        raise
    return secured


def wrap_bio(
    self: ssl.SSLContext,
    incoming: ssl.MemoryBIO,
    outgoing: ssl.MemoryBIO,
    server_side: bool = False,
    server_hostname: str | bytes | None = None,
    session: object = None,
) -> SSLObject:
    def receive(size: int) -> bytes:
        if not incoming.pending and not incoming.eof:
            raise want_read()
        return incoming.read(size)

    _check_side(self, server_side)
    secured = SSLObject()
    secured._begin(self, server_hostname, receive, outgoing.write)
    return secured


def install() -> None:
    machine.input_handlers["tls"] = tls_session.deliver
    for error in (ssl.SSLError, *ssl.SSLError.__subclasses__()):
        error.__module__ = "ssl"
    replace(
        ssl,
        SSLSocket=SSLSocket,
        SSLObject=SSLObject,
        SSLCertVerificationError=SSLCertVerificationError,
        CertificateError=SSLCertVerificationError,
        HAS_TLSv1_3=True,
    )
    replace(
        ssl.SSLContext,
        wrap_socket=wrap_socket,
        wrap_bio=wrap_bio,
        load_verify_locations=load_verify_locations,
        load_cert_chain=load_cert_chain,
        load_default_certs=load_default_certs,
        set_default_verify_paths=load_default_certs,
    )
