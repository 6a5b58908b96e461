package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.BrokerProblem;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the errors of brokers. Some facts are told only in their texts, and all are read here. */
public final class BrokerErrors {
  private static final Pattern CONSUMER_TIMEOUT =
      Pattern.compile("Timeout value used: (\\d{1,12}) ms");
  private static final Pattern QUEUE_DOWN =
      Pattern.compile("is down or inaccessible|process is stopped|has crashed|due to timeout");
  private static final Pattern TRUE_TYPE =
      Pattern.compile("arg 'x-queue-type'.*current is (?:the value )?'?(none|classic|quorum)");
  private static final Pattern TYPE_OFF =
      Pattern.compile("(?s)INTERNAL_ERROR.*(not enabled|disabled)");
  private static final Pattern TEMPORARY =
      Pattern.compile("inequivalent arg '(durable|auto_delete|x-expires)'");
  private static final Pattern LOCKED = Pattern.compile("(?i)RESOURCE_LOCKED|exclusiv");

  private static final BrokerProblem BAD_CREDENTIALS =
      new BrokerProblem(
          "the broker refused the user name or password, or the token or certificate that stands for them",
          true);

  private BrokerErrors() {}

  /** Describes an exception from the AMQP client in words that an operator can act on. */
  public static BrokerProblem describe(Throwable failure) {
    String detail = failure.toString();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof AuthenticationFailureException) {
        return BAD_CREDENTIALS;
      }
      if (cause instanceof CertificateException) {
        return new BrokerProblem(
            "the broker's TLS certificate was refused: " + cause.getMessage(), true);
      }
      if (cause instanceof ShutdownSignalException signal && !signal.isInitiatedByApplication()) {
        if (signal.getReason() instanceof AMQP.Channel.Close close) {
          return ofClose(close.getReplyCode(), close.getReplyText());
        }
        if (signal.getReason() instanceof AMQP.Connection.Close close) {
          return ofClose(close.getReplyCode(), close.getReplyText());
        }
      }
      detail =
          cause.getClass().getSimpleName()
              + (cause.getMessage() == null ? "" : ": " + cause.getMessage());
    }

    return new BrokerProblem(detail, false);
  }

  /** Whether a queue exists, and cannot be reached because its node or its process is down. */
  public static boolean isQueueDown(BrokerProblem problem) {
    return QUEUE_DOWN.matcher(problem.text()).find();
  }

  /** Whether the broker closed a connection for declaring a queue of a type that is off. */
  public static boolean isQueueTypeOff(BrokerProblem problem) {
    return TYPE_OFF.matcher(problem.text()).find();
  }

  /** Whether a queue could not be declared as a lasting one, because it goes away by itself. */
  static boolean showsTemporaryQueue(BrokerProblem refusal) {
    return TEMPORARY.matcher(refusal.text()).find();
  }

  /** Whether the broker closed a connection because its node is stopping. */
  public static boolean isShuttingDown(BrokerProblem problem) {
    return problem.text().contains("CONNECTION_FORCED") && problem.text().contains("'shutdown'");
  }

  public static boolean lacksPermission(BrokerProblem problem) {
    return problem.text().contains("ACCESS_REFUSED");
  }

  /** The broker's {@code consumer_timeout} in milliseconds, if it closed a channel for that. */
  public static Optional<Long> consumerTimeout(ShutdownSignalException cause) {
    return find(CONSUMER_TIMEOUT, String.valueOf(cause.getMessage())).map(Long::parseLong);
  }

  static boolean concernsDefaultExchange(BrokerProblem problem) {
    return problem.text().contains("amq.default");
  }

  /** The type that a queue has, if it could not be declared because of its type. */
  static Optional<String> trueQueueType(BrokerProblem refusal) {
    return find(TRUE_TYPE, refusal.text());
  }

  private static Optional<String> find(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> found.group(1)).findFirst();
  }

  private static BrokerProblem ofClose(int code, String text) {
    String said = " (the broker said " + code + " " + text + ")";
    if (text.contains("Authentication failed")) {
      return BAD_CREDENTIALS;
    }
    if (text.contains("inequivalent")) {
      return new BrokerProblem(
          "it exists with other settings than podrpc declares; give a queue its settings by a policy, and not by arguments"
              + said,
          true);
    }
    if (code == AMQP.ACCESS_REFUSED && text.contains("refused for user")) {
      String needed =
          text.contains("amq.default") ? "the write permission on amq.default" : "a permission";
      return new BrokerProblem("the broker's user lacks " + needed + said, true);
    }
    if (code == AMQP.PRECONDITION_FAILED ? text.endsWith(" in use") : LOCKED.matcher(text).find()) {
      return new BrokerProblem(
          "another connection owns it: a second live pod has the same host id, or the broker has not yet noticed that the old one is gone"
              + said,
          false);
    }
    if (text.matches("(?is).*(vhost.*not found|unknown virtual host).*")) {
      return new BrokerProblem("the virtual host does not exist" + said, true);
    }
    boolean passing =
        code == AMQP.CONNECTION_FORCED
            || code == AMQP.INTERNAL_ERROR
            || (code == AMQP.NOT_FOUND && !text.contains("exchange"));
    return new BrokerProblem("closed by the broker" + said, !passing);
  }
}
