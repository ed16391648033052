"""What is about the papers: their claims, their published numbers, and class balancing."""
