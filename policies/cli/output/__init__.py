"""The formats. Each turns a report into lines, and decides nothing."""

# For each command and format, the module and the function. They are named, so that a run imports only its own.
FORMATS = {
    "check": {
        "text": "check_text:lines",
        "json": "json_output:check_lines",
        "github": "github:check_lines",
        "sarif": "sarif:lines",
        "markdown": "markdown:check_lines",
        "summary": "summary:lines",
    },
    "explain": {
        "text": "explain_text:lines",
        "json": "json_output:explain_lines",
        "github": "github:explain_lines",
        "markdown": "markdown:explain_lines",
    },
    "diff": {"text": "explain_text:lines", "json": "json_output:explain_lines"},
    "baseline": {"text": "terminal:document_lines"},
    "policy": {"text": "terminal:document_lines"},
}
