package dev.podrpc.internal.wire;

import tools.jackson.core.JsonGenerator;

/** Writes the {@code data} of an envelope straight into it. */
public interface Data {
  void write(JsonGenerator json);
}
