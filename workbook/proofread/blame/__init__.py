"""Finds the one small edit behind a failure. A cost is in bits: each one more makes an edit half as likely."""
