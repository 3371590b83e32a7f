"""Work that is nearly the same in two groups. It is for the teacher alone, and proves nothing."""
