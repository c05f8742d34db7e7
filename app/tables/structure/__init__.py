"""What a row is: one of a cross-section, a period of a series, or an entity in a period. Ask `Table.structure`."""
