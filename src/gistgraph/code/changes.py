"""What has changed in a Git working tree since it branched from a commit."""

import os
import subprocess
from pathlib import Path, PurePosixPath

from gistgraph.code.findings import digest_of
from gistgraph.code.sources import SourceFile, repository_of
from gistgraph.errors import InputError, OptionError


class Changes:
    """Committed, staged, unstaged and untracked alike."""

    def __init__(self, folder: Path, ref: str) -> None:
        if (repository := repository_of(folder)) is None:
            raise OptionError(f"--since needs one Git repository, and {folder} is not in one")
        self._repository = repository
        try:
            self._base = self._git("merge-base", "--end-of-options", ref, "HEAD").decode().strip()
        except OptionError as error:
            raise OptionError(
                f"--since is {ref!r}, which shares no history with HEAD here ({error}); check the "
                "name or, in a shallow clone, fetch more"
            ) from None
        # Each file's path in that commit. Those that are not listed are new.
        self._before = {path: path for path in self._listed("ls-tree", "-r", "--name-only")}
        self._unchanged = set(self._before)
        fields = iter(self._listed("diff", "--name-status", "--find-renames"))
        for status in fields:
            old = next(fields)
            new = next(fields) if status[0] in "RC" else old
            self._unchanged.discard(old)
            if old in self._before:
                self._before[new] = old

    def touches(self, file: str) -> bool:
        """A submodule is listed as a whole, so a file's folders count too."""
        name = PurePosixPath(self._name(file))
        return self._unchanged.isdisjoint(map(str, (name, *name.parents)))

    def old_methods(self, file: str) -> set[str]:
        """The digests of the methods that the file had."""
        if (old := self._before.get(self._name(file))) is None:
            return set()
        try:
            parsed = SourceFile(Path(old)).parse(
                self._git("cat-file", "blob", f"{self._base}:{old}")
            )
        except InputError:
            return set()
        return set(map(digest_of, parsed.methods))

    def _name(self, file: str) -> str:
        return Path(os.path.relpath(file, self._repository)).as_posix()

    def _listed(self, *command: str) -> list[str]:
        return os.fsdecode(self._git(*command, "-z", self._base, "--")).split("\0")[:-1]

    def _git(self, *arguments: str) -> bytes:
        done = subprocess.run(["git", *arguments], cwd=self._repository, capture_output=True)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise OptionError(f"git {arguments[0]}: {cause or 'no result'}")
        return done.stdout
