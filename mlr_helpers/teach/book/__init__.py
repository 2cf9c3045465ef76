"""The course as one PDF.

`chapters` writes the site's blocks as HTML chapters, and `references` adds their cross-references
and the index. `typesetting` converts them with pandoc, and lays them out with Typst.
"""
