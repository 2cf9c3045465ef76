"""The course as a static website, built from saved notebooks. No cell is executed.

`pages` assembles the site from `sources` (the notebooks), `blocks` (their cells as HTML),
`guesses`, `calculator`, `search` and `archive` (the course as a zip file). `builder`
adds Sphinx's navigation, and `output` writes the files. `writers.site` renders the exercises.
"""
