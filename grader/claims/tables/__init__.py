"""The one interpreter of tables, whether they were saved, printed or set in a report."""
