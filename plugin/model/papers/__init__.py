"""The methods of the two papers."""
