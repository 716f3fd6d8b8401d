"""What every part of the server uses: its limits, its clock and the form of names."""
