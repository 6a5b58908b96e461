package dev.podrpc.processor.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a remote method, and where its value goes.
 *
 * @param key null unless it is a session key or a pool key
 * @param aliases other names under which a pod takes the value
 */
public record ParameterModel(
    String name,
    Slot slot,
    Place place,
    @Nullable Key key,
    boolean breakerKey,
    boolean required,
    List<String> aliases) {
  /**
   * How a value chooses the pod: as a session's key, or else as a pool's.
   *
   * @param usesSharedQueue whether a call goes to the shared queue when no pod has its key
   */
  public record Key(boolean session, boolean usesSharedQueue) {}

  /** Where a value goes in a request. */
  public sealed interface Place {}

  /** It names the pod, and is not sent. */
  public record HostId() implements Place {}

  /** It fills a variable of the path. */
  public record Path(String variable) implements Place {}

  /** It is the value of the key at {@code position} in the route's query. */
  public record Query(int position, String key) implements Place {}

  /** It is a field of the body. {@code include} names a constant of {@code JsonInclude.Include}. */
  public record Field(String key, @Nullable String include) implements Place {}

  /** It is the whole body. */
  public record Body() implements Place {}

  /** It is a stream, whose items follow the request. */
  public record Items(TypeRef item, boolean publisher) implements Place {}
}
