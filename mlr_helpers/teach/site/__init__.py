"""The course as a static website, built from saved notebooks. No cell is executed.

`pages` assembles the site from `sources` (the notebooks), `blocks` (their cells as HTML),
`guesses`, `exercises`, `calculator` and `archive` (the course as a zip file). `builder` adds
Sphinx's navigation and search, and `output` writes the files.
"""
