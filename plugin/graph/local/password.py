"""The local server's generated password."""

import hashlib
import secrets

from tiefinder.files import replacing
from tiefinder.graph.local.home import ServerFolder, remove

USERNAME = "neo4j"
HASH_ROUNDS = 1024


def read_password(home: ServerFolder) -> str:
    """The password, or nothing if its file is gone."""
    return home.password_file.read_text(encoding="utf-8").strip() if home.password_file.exists() else ""


def prepare_password(home: ServerFolder) -> None:
    """Have the next start accept the password, making a new one if there is none."""
    if not read_password(home):
        for accounts in home.account_folders():
            remove(accounts)  # Neo4j makes them anew
        remove(home.password_file)  # a blank one would pass its permissions on
        with replacing(home.password_file) as draft:
            draft.write_text(secrets.token_hex(24), encoding="utf-8")
    with replacing(home.data / "dbms" / "auth.ini") as draft:
        draft.write_text(_initial_account(read_password(home)), encoding="utf-8")


def _initial_account(password: str) -> str:
    """What `neo4j-admin dbms set-initial-password` writes, without a JVM or a password in its arguments."""
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{HASH_ROUNDS}:\n"
