"""A user's files, and what git and other users can see of a folder."""

import subprocess

from support.local import contents


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def visible(folder):
    """The files, but for hidden ones and the server's."""
    found = contents(folder).items()
    return {name: data for name, data in found if "/." not in f"/{name}" and not name.startswith("neo4j/")}


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True)


def offered_by_git(folder):
    return set(git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")) - {""}


def open_to_others(folder):
    def is_open(path):
        above = [each for each in path.parents if each.is_relative_to(folder)]
        return path.stat().st_mode & 0o044 and all(each.stat().st_mode & 0o011 for each in above)

    return {name for name in contents(folder) if not name.startswith(".git/") and is_open(folder / name)}
