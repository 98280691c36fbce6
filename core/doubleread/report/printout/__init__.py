"""The report and the scorecard as files: HTML that needs nothing else, and a workbook."""
