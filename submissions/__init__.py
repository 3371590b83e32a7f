"""Example hand-ins, written for this project. No real group is among them."""
