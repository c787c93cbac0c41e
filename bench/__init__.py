"""Benchmarks: each figure beside its rival's, from one run. `make bench ARGS="mosaic likeness"`."""
