"""Where each call of a build script takes one more keyword argument.

The answer has the shape of stable::PythonCall, in matchers/stable/Build.h.
"""

from __future__ import annotations

import ast
from typing import Any

from slots import keyword_slot
from source import Source


def call_ends(source: Source) -> list[dict[str, Any]]:
    return [
        {
            "callee": source.span(call.func),
            "keywords": [keyword.arg for keyword in call.keywords if keyword.arg],
            "slot": keyword_slot(source, call, "@", source.span(call)[0]),
        }
        for call in source.all(ast.Call)
    ]
