"""Pictures without the rules of Pişti: sources, card reading and the tracker."""
