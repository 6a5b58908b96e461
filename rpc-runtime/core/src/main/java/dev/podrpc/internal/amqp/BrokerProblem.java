package dev.podrpc.internal.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import java.security.cert.CertificateException;
import java.util.regex.Pattern;

/**
 * Why a connection or a queue cannot be used.
 *
 * @param refused whether the broker said no, so that waiting will not help until someone acts
 */
public record BrokerProblem(String text, boolean refused) {
  private static final Pattern LOCKED = Pattern.compile("(?i)RESOURCE_LOCKED|exclusiv");

  private static final BrokerProblem BAD_CREDENTIALS =
      new BrokerProblem(
          "the broker refused the user name or password, or the token or certificate that stands for them",
          true);

  /** Describes an exception from the AMQP client in words that an operator can act on. */
  public static BrokerProblem of(Throwable failure) {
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

  /** The same problem, with the name of what it concerns in front. */
  public BrokerProblem about(Object subject) {
    return new BrokerProblem(subject + ": " + text, refused);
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
    if (code != AMQP.PRECONDITION_FAILED && LOCKED.matcher(text).find()) {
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
