"""What a child gets of its parent's descriptors."""

import json
import os
from collections.abc import Callable, Iterable
from functools import partial

import _warren_host

from . import machine
from .endpoints import Endpoint, by_descriptor, by_port
from .shared_pipes import SharedPipe
from .unsupported import refuse

# Carries the descriptors to a child that is not a fork. Python takes it out before the program starts.
VARIABLE = "_WARREN_DESCRIPTORS"


def _move_to_machine(first: Endpoint, second: Endpoint) -> None:
    """Turn a pair that lives within this process into pipes of the machine's."""
    for reader, writer in ((first, second), (second, first)):
        reader.twin = None
        if not reader.can_receive:
            continue
        pipe = SharedPipe.named(f"{os.getpid()} {reader.number}")
        if writer.state != "closed" and writer.can_send:
            writer.outgoing = pipe
            pipe.hold("write")
        if reader.state != "closed":
            reader.incoming, reader.at_end = pipe, False
            pipe.hold("read")
            pipe.write(bytes(reader.received))
            reader.received.clear()


def share(endpoint: Endpoint, pid: int) -> None:
    """Let the process that is about to start hold an endpoint too."""
    if endpoint.twin:
        _move_to_machine(endpoint, endpoint.twin)
    if endpoint.incoming:
        endpoint.incoming.hold("read", pid)
    if endpoint.outgoing:
        endpoint.outgoing.hold("write", pid)
    if endpoint.state in ("bound", "listening"):
        endpoint.lend_port()


def pass_on(descriptors: Iterable[int], pid: int) -> dict[str, str]:
    """Return the variables by which `take_over` finds these descriptors."""
    wanted = {descriptor for descriptor in descriptors if descriptor > 2}
    endpoints = []
    for descriptor in sorted(wanted & by_descriptor.keys()):
        endpoint = by_descriptor[descriptor]
        share(endpoint, pid)
        pipes = [pipe and pipe.name for pipe in (endpoint.incoming, endpoint.outgoing)]
        state = endpoint.state if any(pipes) or endpoint.is_lent else "foreign"
        endpoints.append([descriptor, state, endpoint.address, *pipes])
    files = sorted(wanted - by_descriptor.keys())
    return {VARIABLE: json.dumps([endpoints, files and machine.ask("describe_files", files)])} if wanted else {}


def take_over() -> None:
    if VARIABLE not in os.environ:
        return
    endpoints, files = json.loads(os.environ.pop(VARIABLE))
    if files:
        machine.ask("adopt_files", files)
    for descriptor, state, address, *names in endpoints:
        endpoint = Endpoint()
        endpoint.state, endpoint.address = state, tuple(address)
        endpoint.incoming, endpoint.outgoing = (name and SharedPipe.named(name) for name in names)
        if state in ("bound", "listening"):
            endpoint.lend_port()
            by_port[address[1]] = endpoint
        if (place := os.open(os.devnull, os.O_RDWR)) != descriptor:
            os.dup2(place, descriptor)
            os.close(place)
        endpoint.open_descriptor(descriptor)


def child_stream(descriptor: int, after_spawn: list[Callable[[], None]], *, is_input: bool) -> object:
    """Return the machine's `ChildStream` for a standard stream of a child."""
    endpoint = by_descriptor.get(descriptor)
    if not endpoint:
        is_null = descriptor != 0 and os.fstat(descriptor).st_rdev == os.stat(os.devnull).st_rdev
        return machine.ask("child_stream", descriptor) or ("null" if is_null else "inherit")
    if endpoint.incoming or endpoint.outgoing:
        refuse("a pipe that a fork has shared as a child's standard stream", "Make a new pipe for the child.")
    if endpoint.twin:
        # The end that stays becomes a socket to the child.
        ours, endpoint.twin.twin, endpoint.twin = endpoint.twin, None, None
        ours.known_to_machine, endpoint.state = True, "foreign"
        if is_input:
            after_spawn.append(partial(_pass_input_on, endpoint, ours, close=ours.state == "closed"))
        return {"pipe": ours.number}
    endpoint.check_own()
    if not is_input:
        endpoint.state = "foreign"
        return {"socket": endpoint.number}
    # Another child's output, of which some may have arrived here already.
    relay = Endpoint()
    relay.known_to_machine = True
    after_spawn.append(partial(_pass_input_on, endpoint, relay, close=endpoint.at_end))
    endpoint.descriptors += 1
    endpoint.relay = relay
    return {"pipe": relay.number}


def _pass_input_on(source: Endpoint, target: Endpoint, *, close: bool) -> None:
    if source.received:
        _warren_host.send(target.number, bytes(source.received))
    source.received.clear()
    if close:
        target.tell("close")
