"""What every kind is made with: its keys, the record of its working, and the check on that record."""
