package awkward;

record Delayed(int value) {}
