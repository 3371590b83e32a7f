"""A teacher's course: its settings, roster, hand-ins, gradebook and exports."""
