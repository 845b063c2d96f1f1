"""An xlsx cell writer that preserves the unaffected parts of a workbook byte for byte."""
