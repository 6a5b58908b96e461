module shop {
  requires dev.podrpc;

  exports shop;

  opens shop to
      tools.jackson.databind;
}
