package awkward;

record Contract(int value) {}
