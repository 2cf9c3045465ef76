"""The course's question files: a directory for each lesson, and the code that they share.

reference.py has the answer keys' arithmetic, sampling.py random data, hints.py hint texts, and
builders.py recurring question formats.

Grading generates each student's variant again. Once a question is released, do not rename its
file, or change its random draws, `require` conditions or mistakes.
"""
