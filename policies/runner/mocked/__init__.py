"""Checks what a program registered under Pulumi's mocks, for the unit tests of both languages."""

from .stack import MockedStack

__all__ = ["MockedStack"]
