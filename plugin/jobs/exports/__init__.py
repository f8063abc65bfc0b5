"""Handing leads over: files and the report."""
