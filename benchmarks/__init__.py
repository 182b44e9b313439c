"""Benchmarks over public data. docs/benchmarks.md gives the method and the figures."""
