"""The site's homework calculator, which runs `derivation` in the reader's browser.

assets, page        the pinned downloads; the files and the page that the build adds to the site
paste, session      run in Pyodide, so they use only Python 3.14 and its standard library
page.html, static/  the form, its scripts and the worker
"""
