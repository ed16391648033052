"""What is shown to someone who must decide on a table of their own."""
