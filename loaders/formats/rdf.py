"""RDF in any of its usual syntaxes."""

from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.rdf import syntax
from tiefinder.loaders.tables import Tables


def _read(request: Request) -> Tables:
    from tiefinder.loaders.rdf.reader import read_rdf

    return read_rdf(request.path, request.options, request.axioms)


FORMAT = Format(
    names=("rdf", *syntax.NAMED),
    suffixes=tuple(syntax.BY_SUFFIX),
    recognises=lambda _, head: syntax.by_content(head) is not None,
    read=_read,
)
