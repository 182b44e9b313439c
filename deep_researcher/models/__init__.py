"""Chat models, encoders and the downloads that they need."""
