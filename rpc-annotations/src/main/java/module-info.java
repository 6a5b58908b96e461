/** The annotations that mark an interface as a podrpc contract. */
module dev.podrpc.annotation {
  exports dev.podrpc.annotation;
}
