"""People's numbers, labels, tables and sequences: read once, or refused with a cure."""
