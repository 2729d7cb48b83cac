"""Colours, type, language and what is remembered between launches."""
