"""From submitted notebooks to a gradebook. No student code is executed.

files.py lists the files, submissions.py parses them, marking.py marks them, and ledger.py stores
them. results.py is a pure function of the ledger and overrides.py, with ownership.py deciding whose
work each file is. reports.py writes the outputs. migration.py reads what earlier releases stored.
"""
