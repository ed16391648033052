"""What every other package builds on: members, models, calibrators, costs and notices."""
