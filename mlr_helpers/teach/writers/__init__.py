"""Write an assignment as printable papers, as pages of the site, or as an LMS quiz."""
