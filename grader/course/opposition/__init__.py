"""Peer opposition: who opposes whom, the comparison sheet and the written opposition."""
