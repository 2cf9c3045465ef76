"""From an assignment, and optionally a roster, to its notebooks.

notebooks.py lays out the cells, solutions.py removes their solutions, and handouts.py adds the
student's id. roster.py reads the ids, and file_names.py maps between ids and file names.
validation.py tries question files, and local_edits.py detects edits that a handout would omit.
"""
