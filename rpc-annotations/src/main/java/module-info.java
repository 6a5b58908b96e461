/** The annotations that mark an interface as a podrpc contract. */
@SuppressWarnings("module") // The modules that may read the rules are built after this one.
module dev.podrpc.annotation {
  exports dev.podrpc.annotation;
  exports dev.podrpc.internal.rules to
      dev.podrpc,
      dev.podrpc.processor,
      dev.podrpc.spring;
}
