package dev.podrpc.processor.parse;

import static dev.podrpc.internal.rules.QueueNameRules.HOST;
import static dev.podrpc.internal.rules.QueueNameRules.MAX_BYTES;
import static dev.podrpc.internal.rules.QueueNameRules.QUEUE;
import static dev.podrpc.internal.rules.QueueNameRules.bytes;

import dev.podrpc.internal.rules.QueueNameRules;
import dev.podrpc.processor.model.ContractModel;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.TypeElement;

/** Checks a contract's exchange, or its queue and the template for its pods' queues. */
final class QueueRules {

  /** The longest id that the runtime forms on IPv4: an address, an underscore and a pod's UID. */
  private static final int HOST_ID_BYTES = 15 + 1 + 36;

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(host|queue)}");

  private QueueRules() {}

  static void check(
      TypeElement contract, AnnotationMirror service, ContractModel model, Report report) {
    String queue = model.queue();
    String podQueue = model.podQueue();
    Optional<String> queueFlaw = queueFlaw(queue);
    queueFlaw.ifPresent(flaw -> report.addOn(Problem.QUEUE_INVALID, contract, service, flaw));
    // A flaw of the queue is not reported again as one of the template that holds it.
    String expanded = podQueue.replace(QUEUE, queueFlaw.isEmpty() ? queue : "q");
    Optional<String> podQueueFlaw =
        templateFlaw(podQueue).or(() -> nameFlaw(expanded, Integer.MAX_VALUE));
    int taken = bytes(expanded) - HOST.length();
    if (podQueueFlaw.isPresent()) {
      report.addOn(Problem.POD_QUEUE_INVALID, contract, service, podQueueFlaw.get());
    } else if (model.hasPerPodMethods() && taken + HOST_ID_BYTES > MAX_BYTES) {
      report.addOn(Problem.POD_QUEUE_TOO_LONG, contract, service, taken, HOST_ID_BYTES);
    }
  }

  static void checkExchange(
      TypeElement contract, AnnotationMirror events, String exchange, Report report) {
    exchangeFlaw(exchange)
        .ifPresent(flaw -> report.addOn(Problem.EXCHANGE_INVALID, contract, events, flaw));
  }

  private static Optional<String> exchangeFlaw(String exchange) {
    if (PLACEHOLDER.matcher(exchange).find()) {
      return Optional.of("holds a placeholder, which nothing would fill");
    }
    return bytes(exchange) > MAX_BYTES
        ? Optional.of(
            "is too long: it has " + bytes(exchange) + " bytes, and may have " + MAX_BYTES)
        : nameFlaw(exchange, MAX_BYTES);
  }

  private static Optional<String> queueFlaw(String queue) {

    if (PLACEHOLDER.matcher(queue).find()) {
      return Optional.of("holds a placeholder, which only podQueue may");
    }
    return nameFlaw(queue, MAX_BYTES);
  }

  private static Optional<String> templateFlaw(String podQueue) {
    if (!podQueue.contains(HOST)) {
      return Optional.of("has no {host}, so all pods would share it");
    }
    if (podQueue.indexOf(HOST) != podQueue.lastIndexOf(HOST)) {
      return Optional.of("has {host} more than once");
    }
    String rest = PLACEHOLDER.matcher(podQueue).replaceAll("");
    return rest.contains("{") || rest.contains("}")
        ? Optional.of("has a placeholder other than {queue} and {host}")
        : Optional.empty();
  }

  private static Optional<String> nameFlaw(String name, int maxBytes) {
    return name.startsWith("amq.")
        ? Optional.of("starts with \"amq.\", which the broker keeps for itself")
        : QueueNameRules.flaw(name, maxBytes);
  }
}
