"""The constraints, and the version of the stored schema."""

from contextlib import suppress

from tiefinder.cypher import statement
from tiefinder.errors import StoreError
from tiefinder.graph.client.store import RefusedError, Store
from tiefinder.graph.schema.version import SCHEMA_VERSION


def check_version(store: Store) -> int:
    """The database's schema, or 0 if tiefinder has not set it up. One from a newer release is refused."""
    versions = [row["version"] for row in store.read(statement("schema/version"))]
    if versions and max(versions) > SCHEMA_VERSION:
        raise StoreError(
            f"This database has schema {max(versions)}, from a newer tiefinder; this one knows schema "
            f"{SCHEMA_VERSION}. Nothing was changed. Upgrade tiefinder."
        )
    return int(max(versions, default=0))


def set_up(store: Store) -> None:
    """Before any write. Reading needs no migration, so a read-only server of an older schema still opens."""
    if stored := check_version(store):
        if stored < SCHEMA_VERSION:
            from tiefinder.graph.migrations import migrate

            with suppress(RefusedError):  # a user who may only write does without the newer ones
                _constrain(store)
            store.transaction(migrate)
        return
    _constrain(store)
    store.write(statement("schema/record_version"), version=SCHEMA_VERSION)


def _constrain(store: Store) -> None:
    constraints = statement("schema/constraints").split(";")
    store.transaction(lambda run: [run(constraint) for constraint in constraints])


def is_read_only(store: Store) -> bool:
    """Whether the server says that the database takes no writes. A user's own rights are not looked at."""
    with suppress(RefusedError):
        name = store.read(statement("schema/database_name"))[0]["name"]
        return {row["access"] for row in store.read(statement("schema/database_access"), name=name)} == {
            "read-only"
        }
    return False


def is_untouched(store: Store) -> bool:
    """Whether replacing the whole database would lose nothing."""
    empty = store.read(statement("schema/is_empty"))[0]["empty"]
    return bool(empty) and not store.read(statement("schema/other_indexes"))
