"""The only place that assembles models, sources, stores and the graph."""
