"""Keeps triage current while a screen is open. It only reads."""
