import sys
from importlib import import_module

from bench.measuring import Skipped

NAMES = [
    "mosaic",
    "walls",
    "snapshots",
    "pairs",
    "words",
    "camera",
    "room",
    "taps",
    "cube",
    "two_phase",
    "proofs",
    "packing",
    "counts",
    "edges",
    "eternity",
    "sliding",
    "twenty_four",
    "scale",
]

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"no benchmark {unknown.pop()!r}; choose from {', '.join(NAMES)}")
for name in sys.argv[1:] or NAMES:
    print(f"\n# {name}", flush=True)
    try:
        import_module(f"bench.{name}").main()
    except Skipped as reason:
        print(f"skipped: {reason}")
