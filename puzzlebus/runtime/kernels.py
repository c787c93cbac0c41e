"""How the solvers' hot loops are compiled. Importing this loads Numba, which takes a while.

A kernel cannot allocate, so it needs no reference counts. With them, passing an array to a helper
costs two atomic operations, which is more than most of these loops do in all.
"""

import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from puzzlebus.runtime import preparing

with preparing.off_the_clock():
    from numba import njit
    from numba.core.caching import FunctionCache, IndexDataCacheFile
    from numba.cpython.unsafe.numbers import trailing_zeros

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_NumbaFiles: Any = IndexDataCacheFile
_DIGEST_BYTES = hashlib.sha256().digest_size
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*|.*)", re.MULTILINE)

signed = cast(Callable[[Any], int], np.int64)
"""Numba makes a float of a variable that is signed on one path and unsigned on another."""
unsigned = cast(Callable[[Any], int], np.uint64)
"""With an unsigned index, Numba leaves out its test for a negative one."""
lowest_bit = cast(Callable[[int], int], trailing_zeros)


@lru_cache
def _source_and_imports(module: str) -> tuple[bytes, list[str]]:
    """Both are empty if the name is not that of a module, but of something inside one."""
    package, *inside = module.split(".")
    path = Path(sys.modules[package].__path__[0], *inside)
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    source = file.read_bytes() if file.is_file() else b""
    imports = []
    for origin, names in _IMPORT.findall(source.decode()):
        if origin.partition(".")[0] in (package, "puzzlebus"):
            imports += [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
    return source, imports


@lru_cache
def _stamp(module: str) -> str:
    """A digest of the module, and of all of ours that it imports, directly or not."""
    digest, modules = hashlib.sha256(), [module]
    for name in modules:
        source, imports = _source_and_imports(name)
        digest.update(source)
        modules += [each for each in dict.fromkeys(imports) if each not in modules]
    return digest.hexdigest()


class _CheckedFiles(_NumbaFiles):  # type: ignore[misc]
    """A file that is damaged, or left from another build, counts as missing, and is made again."""

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # Unpickling damaged bytes can raise anything.
            return {}

    def _digest(self, content: bytes) -> bytes:
        return hashlib.sha256(repr(self._source_stamp).encode() + content).digest()

    def _save_data(self, name: str, data: object) -> None:
        content = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(self._digest(content) + content)

    def _checked(self, name: str | None) -> bytes | None:
        with suppress(OSError):
            stored = Path(self._data_path(name)).read_bytes() if name else b""
            digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            return content if digest == self._digest(content) else None
        return None

    def _load_data(self, name: str) -> Any:
        content = self._checked(name)
        return content and pickle.loads(content)

    def holds(self, key: object) -> bool:
        return self._checked(self._load_index().get(key)) is not None


class _BuildCache(FunctionCache):
    """Numba's own cache watches only a kernel's file, but constants and helpers come from others."""

    def __init__(self, function: Callable[..., Any]) -> None:
        FunctionCache.__init__(self, function)
        self._cache_file = self._files = _CheckedFiles(
            self.cache_path, self._impl.filename_base, _stamp(function.__module__)
        )
        self.lock_file = str(Path(self.cache_path, f"{self._impl.filename_base}.lock"))

    def holds(self, signature: tuple[object, ...], dispatcher: Any) -> bool:
        key = self._index_key(signature, dispatcher.targetctx.codegen())  # type: ignore[no-untyped-call]
        return self._files.holds(key)


def kernel(function: F, **options: Any) -> F:
    dispatcher = njit(**_OPTIONS, **options)(function)
    dispatcher._cache = cache = _BuildCache(function)
    load_or_compile = dispatcher._compile_for_args

    def on_first_call(*arguments: object) -> object:
        """Numba calls this whenever it has no machine code for the arguments' types."""
        with preparing.off_the_clock():
            signature = tuple(map(dispatcher.typeof_pyval, arguments))
            wanted = preparing.Wanted(function.__module__, function.__name__, signature)
            preparing.see_to(wanted, lambda: cache.holds(signature, dispatcher), cache.lock_file)
            return load_or_compile(*arguments)

    dispatcher._compile_for_args = on_first_call
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """A kernel's helper."""
    return kernel(function, forceinline=True)
