"""Internal. Download, read, clean, balance and split."""
