"""Teaching tools. They import the core; the core never imports them."""

import sys

# nbformat imports jsonschema, which spends a second compiling this optional package's grammars.
# They check only the string format "iri", which no notebook schema uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
