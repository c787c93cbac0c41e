"""The last release, from the git history."""

import subprocess

from tests.harness import ROOT

RELEASE = "7be93c8"


def unpacked(folder):
    """The paths to import it from, or None if this copy has no history."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return None
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
    return [str(path) for path in (folder, *folder.glob("services/*"))]
