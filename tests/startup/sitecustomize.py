"""Lets the processes of one test run share their looks at a picture, which take seconds each.

The tests put this folder on PYTHONPATH. The networks still run, once for each picture and box.
"""

import os
import sys
from importlib.machinery import PathFinder


def share_looks(looking):
    import hashlib
    from pathlib import Path

    from filelock import FileLock

    usual = looking.look

    def look(image, box):
        name = hashlib.sha256(repr((image.size, box)).encode() + image.tobytes()).hexdigest()
        file = Path(os.environ["TEST_LOOKS"], name)
        with FileLock(f"{file}.lock"):
            if not file.exists():
                file.with_suffix(".part").write_bytes(usual(image, box).to_bytes())
                file.with_suffix(".part").rename(file)
        return looking.Look.from_bytes(file.read_bytes())

    looking.look = look


class _AfterImport:
    """Importing that module here would slow the start of every process."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name != "puzzlebus_image.subject.looking":
            return None
        spec = PathFinder.find_spec(name, path)
        usual = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (usual(module), share_looks(module))
        return spec


if __name__ == "sitecustomize" and "TEST_LOOKS" in os.environ:
    sys.meta_path.insert(0, _AfterImport)
