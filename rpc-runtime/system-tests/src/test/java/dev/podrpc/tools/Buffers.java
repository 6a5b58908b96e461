package dev.podrpc.tools;

import dev.podrpc.annotation.RpcService;
import java.nio.ByteBuffer;

/** Release 0.2.0 described these buffers as arrays, though they are sent as base64. */
@RpcService(queue = "buffers")
public interface Buffers {
  record Clip(ByteBuffer audio) {}

  Clip trim(ByteBuffer audio);
}
