package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A raw request that takes a stream if the pod sends one. Its items, or its one result, are JSON
 * text.
 */
public final class AnyResultSpec extends CallSpec<Object> {
  private final RawCallSpec.Content content;

  public AnyResultSpec(RawCallSpec.Content content, Duration timeout) {
    super(new MethodName("podrpc", "call"), content.queue(), Purpose.CALL, timeout, null);
    this.content = content;
  }

  @Override
  byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
    return content.encode(envelopes, serviceName, requestId);
  }

  @Override
  Object decode(Reply reply) {
    return Stream.ofNullable(reply.data()).map(Slice::toString);
  }

  @Override
  boolean failsOnErrorReply() {
    return true;
  }

  @Override
  Conversation conversation(Supplier<Conversation.Wiring> wiring) {
    return new ReplyStream(wiring.get(), Slice::toString);
  }
}
