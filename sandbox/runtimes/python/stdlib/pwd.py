"""The users of the machine."""

from typing import NamedTuple


class struct_passwd(NamedTuple):
    pw_name: str
    pw_passwd: str
    pw_uid: int
    pw_gid: int
    pw_gecos: str
    pw_dir: str
    pw_shell: str


def getpwall() -> list[struct_passwd]:
    return [
        struct_passwd("root", "x", 0, 0, "root", "/root", "/bin/bash"),
        struct_passwd("student", "x", 1000, 1000, "", "/home/student", "/bin/bash"),
    ]


def getpwuid(uid: int, /) -> struct_passwd:
    for user in getpwall():
        if user.pw_uid == uid:
            return user
    raise KeyError(f"getpwuid(): uid not found: {uid}")


def getpwnam(name: str, /) -> struct_passwd:
    for user in getpwall():
        if user.pw_name == name:
            return user
    raise KeyError(f"getpwnam(): name not found: {name!r}")
