package awkward;

record Fallback(int value) {}
