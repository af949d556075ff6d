"""Who the papers are for: the roster, and the code and file name that each student gets."""
