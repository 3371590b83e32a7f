"""What only a report shows or states, held against the data and the runs that it describes."""
