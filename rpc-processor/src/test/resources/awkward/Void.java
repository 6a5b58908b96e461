package awkward;

record Void(int value) {}
