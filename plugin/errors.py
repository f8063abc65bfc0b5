"""The errors that tiefinder raises on purpose. Each message gives the cause and what to do."""


class TiefinderError(Exception):
    """The base of them all: the command line prints it and exits non-zero."""


class InputError(TiefinderError, ValueError):
    """A file, option, setting or array cannot be used as given."""


class TooLittleDataError(InputError):
    """The graph has too few ties to learn from."""


class StoreError(TiefinderError):
    """Neo4j cannot be started or reached, or it refused a query."""
