"""Text that is in a string only because the value that was meant never arrived."""

import re

from ..jsontext.placeholders import PLACEHOLDER

# What the SDKs for Node.js and Python give when an Output is turned into a string.
_OUTPUT_AS_TEXT = (
    "Calling [toString] on an [Output<T>]",
    "Calling [toJSON] on an [Output<T>]",
    "Calling __str__ on an Output[T]",
)
UNRESOLVED = re.compile("|".join(map(re.escape, (*_OUTPUT_AS_TEXT, PLACEHOLDER))))
