"""Between the engine, on its thread, and the screens that show a run."""
