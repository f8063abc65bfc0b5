"""The files that name an erased person: those that tiefinder deletes, and those that it can only point to."""

import html
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tiefinder.graph.stored.erasures import Erased
from tiefinder.jobs.context import Context
from tiefinder.owning.layout import model_folders, remove_model
from tiefinder.phrases import Phrases
from tiefinder.settings import SETTINGS_FILE

# A larger file is taken to name them, unread.
MOST_BYTES_READ = 50_000_000


@dataclass(frozen=True)
class Traces:
    # Every model holds everyone's name and ties, so all of them go.
    models: list[Path]
    made: list[Path]
    # The user's own: sources that listed the person, and other files that name them.
    theirs: list[Path]
    backups: list[Path]


def find_traces(context: Context, erased: Erased) -> Traces:
    home, sources = context.home, context.sources().values()
    files, mentions = home.belongings.inventory(), erased.mentions(loosely=True)
    models = model_folders(home.models)
    read = {Path(path) for source in sources for path in (source.path, source.options.mapping) if path}
    listing = {
        Path(each.path) for each in sources if each.path and erased.digest(each.name) in erased.sources
    }
    server = [home.local.home.folder] if home.local else []
    loose = [path for path in files.made if not any(map(path.is_relative_to, [*models, *server]))]
    theirs = {*files.theirs, *files.elsewhere, *read, home.folder / SETTINGS_FILE} - listing
    return Traces(
        models,
        made=_naming(mentions, (path for path in loose if path not in read)),
        theirs=sorted({*listing, *_naming(mentions, theirs)}),
        backups=files.backups,
    )


def remove_traces(context: Context, traces: Traces) -> None:
    for folder in traces.models:
        remove_model(folder)
    for path in traces.made:
        path.unlink(missing_ok=True)
    context.home.belongings.forget_missing()


def _naming(mentions: Phrases, paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if path.is_file() and _names(mentions, path)]


def _names(mentions: Phrases, path: Path) -> bool:
    try:
        if path.stat().st_size > MOST_BYTES_READ:
            return True
        if not zipfile.is_zipfile(path):
            return _is_in(mentions, path.name.encode() + b"\n" + path.read_bytes())
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
            too_large = sum(part.file_size for part in parts) > MOST_BYTES_READ
            return too_large or any(_is_in(mentions, archive.read(part)) for part in parts)
    except (OSError, RuntimeError, zipfile.BadZipFile):
        return True


def _is_in(mentions: Phrases, content: bytes) -> bool:
    return mentions.occur_in(html.unescape(content.decode(errors="replace")))
