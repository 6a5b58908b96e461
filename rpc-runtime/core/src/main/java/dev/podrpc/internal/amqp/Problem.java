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
public record Problem(String text, boolean refused) {
  private static final Pattern LOCKED = Pattern.compile("(?i)RESOURCE_LOCKED|exclusiv");

  private static final Problem BAD_CREDENTIALS =
      new Problem("the broker refused the user name or password", true);

  /** Puts a failure of the client in an operator's words. */
  static Problem of(Throwable failure) {
    String detail = failure.toString();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof AuthenticationFailureException) {
        return BAD_CREDENTIALS;
      }
      if (cause instanceof CertificateException) {
        return new Problem("the broker's TLS certificate was refused: " + cause.getMessage(), true);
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
    if (detail.contains("Message body is too large")) {
      return new Problem(
          "a queue holds a message larger than this client reads; remove it, and set the broker's max_message_size to maxMessageBytes ("
              + detail
              + ")",
          false);
    }
    return new Problem(detail, false);
  }

  Problem about(Object subject) {
    return new Problem(subject + ": " + text, refused);
  }

  private static Problem ofClose(int code, String text) {
    String said = " (the broker said " + code + " " + text + ")";
    if (text.contains("Authentication failed")) {
      return BAD_CREDENTIALS;
    }
    if (text.contains("inequivalent")) {
      return new Problem(
          "it exists with other settings; delete it, or declare it alike everywhere" + said, true);
    }
    if (code != AMQP.PRECONDITION_FAILED && LOCKED.matcher(text).find()) {
      return new Problem(
          "another connection owns it: a second live pod has the same host id, or the broker has not yet noticed that the old one is gone"
              + said,
          false);
    }
    if (text.matches("(?is).*(vhost.*not found|unknown virtual host).*")) {
      return new Problem("the virtual host does not exist" + said, true);
    }
    boolean passing =
        code == AMQP.CONNECTION_FORCED
            || code == AMQP.INTERNAL_ERROR
            || (code == AMQP.NOT_FOUND && !text.contains("exchange"));
    return new Problem("closed by the broker" + said, !passing);
  }
}
