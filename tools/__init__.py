"""Tools for the people who maintain the course. They are not installed."""
