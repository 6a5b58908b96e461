package awkward;

record Binding(int value) {}
