"""What every experiment shows: which method costs least."""
