"""The reasons why an equality that looks false may be right: units, other conventions, or what the prose says."""
