"""What is shown of the papers: claims, published numbers and class balancing."""
