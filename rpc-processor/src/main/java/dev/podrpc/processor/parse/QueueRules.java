package dev.podrpc.processor.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.processor.model.ContractModel;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.TypeElement;

/** Which queue names a broker accepts, and which templates can name a pod's queue. */
final class QueueRules {
  private static final int MAX_BYTES = 255;

  /** The longest id that the runtime forms on IPv4: an address, an underscore and a pod's UID. */
  private static final int HOST_ID_BYTES = 15 + 1 + 36;

  private static final String HOST = "{host}";
  private static final String QUEUE = "{queue}";
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");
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
    Optional<String> podQueueFlaw = templateFlaw(podQueue).or(() -> nameFlaw(expanded));
    int taken = bytes(expanded) - HOST.length();
    if (podQueueFlaw.isPresent()) {
      report.addOn(Problem.POD_QUEUE_INVALID, contract, service, podQueueFlaw.get());
    } else if (model.hasPerPodMethods() && taken + HOST_ID_BYTES > MAX_BYTES) {
      report.addOn(Problem.POD_QUEUE_TOO_LONG, contract, service, taken, HOST_ID_BYTES);
    }
  }

  private static Optional<String> queueFlaw(String queue) {
    if (bytes(queue) > MAX_BYTES) {
      return Optional.of("has " + bytes(queue) + " bytes, and a broker allows " + MAX_BYTES);
    }
    if (PLACEHOLDER.matcher(queue).find()) {
      return Optional.of("holds a placeholder, which only podQueue may");
    }
    return nameFlaw(queue);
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

  private static Optional<String> nameFlaw(String name) {
    if (name.isBlank()) {
      return Optional.of("is blank");
    }
    if (UNPRINTABLE.matcher(name).find()) {
      return Optional.of("holds a control character");
    }
    return name.startsWith("amq.")
        ? Optional.of("starts with \"amq.\", which the broker keeps for itself")
        : Optional.empty();
  }

  private static int bytes(String name) {
    return name.getBytes(UTF_8).length;
  }
}
