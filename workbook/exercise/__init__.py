"""What a kind is written with: its keys, its calculation, its parts and its working."""
