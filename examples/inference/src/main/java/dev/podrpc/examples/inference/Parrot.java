package dev.podrpc.examples.inference;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A stand-in for a language model, which repeats its prompt for as long as anyone reads. */
final class Parrot implements Chat {
  final AtomicInteger generating = new AtomicInteger();

  // snippet:service
  @Override
  public Stream<String> generate(String prompt) {
    String[] words = prompt.split(" ", -1);
    generating.incrementAndGet();
    return Stream.iterate(0, next -> (next + 1) % words.length)
        .map(next -> words[next])
        .onClose(generating::decrementAndGet);
  }

  // end:service

  static String firstWords(Chat chat, String prompt) {
    // snippet:read
    try (Stream<String> tokens = chat.generate(prompt)) {
      return tokens.limit(5).collect(Collectors.joining(" "));
    }
    // end:read
  }
}
