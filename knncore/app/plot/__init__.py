"""What the Explore view draws: the choice of axes, the map of all features, and the decision regions."""
