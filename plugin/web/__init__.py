"""The analyst's page. `serve(workspace)` starts it."""

from tiefinder.web.server import Page, serve

__all__ = ["Page", "serve"]
