"""Arabic morphology: stemmers, and an analyser that chooses roots in context."""
