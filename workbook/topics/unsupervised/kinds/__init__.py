"""Each module here is a kind of exercise, named as the kind is."""
