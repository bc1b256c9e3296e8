"""The functions of the C API, less their prefix. See arguments.hpp for what they take."""

from typing import Any, Callable

version: str


def __getattr__(name: str) -> Callable[..., Any]: ...
