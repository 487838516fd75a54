"""Small tools for whole models."""
