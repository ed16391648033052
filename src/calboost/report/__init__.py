"""Internal. Figures and the HTML page. They read tables and never fit."""
