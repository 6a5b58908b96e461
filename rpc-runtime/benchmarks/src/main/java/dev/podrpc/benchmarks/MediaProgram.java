package dev.podrpc.benchmarks;

import java.io.Closeable;

/** The programs that are compared at moving bytes. Their two sides can be in different JVMs. */
enum MediaProgram {
  PODRPC(RoundTrips.PODRPC),
  HAND_WRITTEN("Hand-written"),
  GRPC(RoundTrips.GRPC);

  /** A running server, with the address to give to {@link #connect}. */
  record Served(String address, Closeable server) {}

  final String label;

  MediaProgram(String label) {
    this.label = label;
  }

  /** {@code onChunk} runs for each item of an upload. */
  Served serve(String uri, Runnable onChunk) throws Exception {
    return switch (this) {
      case PODRPC -> PodrpcMedia.serve(uri, onChunk);
      case HAND_WRITTEN -> HandWrittenMedia.serve(uri, onChunk);
      case GRPC -> GrpcMedia.serve(onChunk);
    };
  }

  MediaCaller connect(String address) throws Exception {
    return switch (this) {
      case PODRPC -> new PodrpcMedia(address);
      case HAND_WRITTEN -> new HandWrittenMedia(address);
      case GRPC -> new GrpcMedia(Integer.parseInt(address));
    };
  }
}
