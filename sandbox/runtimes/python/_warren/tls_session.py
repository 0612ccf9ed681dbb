"""One TLS handshake, which the machine makes. sandbox/kernel/tls/protocol.ts explains the conversation."""

import base64
import ssl
from collections.abc import Callable

import _warren_host

from . import machine
from .endpoints import Endpoint
from .unsupported import refuse

ATTRIBUTES = {
    "C": "countryName",
    "ST": "stateOrProvinceName",
    "L": "localityName",
    "O": "organizationName",
    "OU": "organizationalUnitName",
    "CN": "commonName",
    "DC": "domainComponent",
}
MISMATCHES = {"HOSTNAME_MISMATCH": "Hostname", "IP_ADDRESS_MISMATCH": "IP address"}

_answers: dict[int, machine.Message] = {}


class SSLCertVerificationError(ssl.SSLError, ValueError):
    __module__ = "ssl"
    verify_code: int
    verify_message: str


def ssl_error[Error: ssl.SSLError](
    kind: type[Error], library: str, text: str, detail: str = "", code: int = 1
) -> Error:
    reason = text.upper().replace(" ", "_")
    error = kind(code, f"[{library}: {reason}] {text}{detail} (_ssl.c:1020)")
    error.library, error.reason = library, reason
    return error


def want_read() -> ssl.SSLWantReadError:
    return ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "The operation did not complete (read) (_ssl.c:1020)")


def deliver(answer: machine.Message) -> None:
    _answers[answer["socket"]] = answer


def _await_answer(conversation: Endpoint) -> machine.Message:
    machine.block(lambda: conversation.number in _answers)
    answer = _answers.pop(conversation.number)
    if answer["stage"] in ("open", "failed"):
        conversation.close()
    return answer


def _raise_failure(answer: machine.Message, host: str | None = None, *, is_ca: bool = False) -> None:
    match answer.get("failure"):
        case {"kind": "certificate"}:
            flaw = answer["flaw"]
            mismatch = MISMATCHES.get(flaw["name"])
            text = f"{mismatch} mismatch, certificate is not valid for '{host}'." if mismatch else flaw["text"]
            error = ssl_error(SSLCertVerificationError, "SSL", "certificate verify failed", f": {text}")
            error.verify_code, error.verify_message = flaw["code"], text
            raise error
        case {"kind": "protocol", "text": text}:
            raise ssl_error(ssl.SSLError, "SSL", text)
        case {"problem": "unsupported", "text": text}:
            refuse(text, "RSA and ECDSA certificates in PEM files work.")
        case {"problem": "key-mismatch"}:
            raise ssl_error(ssl.SSLError, "X509", "key values mismatch", code=116)
        case {"problem": "no-certificate"} if is_ca:
            raise ssl_error(ssl.SSLError, "X509", "no certificate or crl found", code=136)
        case {"kind": "files"}:
            raise ssl.SSLError(524297, f"[{'X509' if is_ca else 'SSL'}] PEM lib (_ssl.c:4106)")


def check_files(files: dict[str, str]) -> None:
    conversation = Endpoint()
    conversation.tell("tls", {"files": files})
    _raise_failure(_await_answer(conversation), is_ca="ca" in files)


class Session:
    """`receive` gives the connection's next bytes, or raises an error that asks the caller to come back."""

    def __init__(
        self, request: machine.Message, receive: Callable[[int], bytes], send: Callable[[bytes], object]
    ) -> None:
        self.request, self.receive, self.send = request, receive, send
        self.conversation = Endpoint()
        self.answer: machine.Message = {"stage": "new"}
        # What came together with the end of the handshake.
        self.early = b""

    def __del__(self) -> None:
        if self.conversation.state != "closed":
            self.conversation.close()

    def reach(self, *stages: str) -> None:
        while self.answer["stage"] not in stages:
            _raise_failure(self.answer, self.request["handshake"].get("host"))
            if self.answer["stage"] == "new":
                data = b""
                self.conversation.tell("tls", self.request)
            elif data := self.receive(65536):
                _warren_host.send(self.conversation.number, data)
            else:
                text = "[SSL: UNEXPECTED_EOF_WHILE_READING] EOF occurred in violation of protocol (_ssl.c:1020)"
                raise ssl.SSLEOFError(ssl.SSL_ERROR_EOF, text)
            self.answer = _await_answer(self.conversation)
            self.early = data[len(data) - self.answer["unread"] :]
            if self.answer["data"]:
                self.send(self.answer["data"])

    def shake_hands(self) -> None:
        self.reach("writable", "open")

    def read(self, size: int) -> bytes:
        self.reach("open")
        if not self.early:
            return self.receive(size)
        data, self.early = self.early[:size], self.early[size:]
        return data

    def peer_certificate(self, *, binary_form: bool) -> object:
        peer = self.answer.get("peer")
        if not peer:
            raise ValueError("handshake not done yet")
        if binary_form:
            return base64.b64decode(peer["der"])
        if not self.request["handshake"]["verifies"]:
            return {}
        names = {
            field: tuple(((ATTRIBUTES.get(kind, kind), value),) for kind, value in peer[field])
            for field in ("subject", "issuer")
        }
        alternatives = {"subjectAltName": tuple(map(tuple, peer["altNames"]))} if peer["altNames"] else {}
        dates = {"notBefore": peer["notBefore"], "notAfter": peer["notAfter"]}
        return names | {"version": peer["version"], "serialNumber": peer["serial"]} | dates | alternatives
