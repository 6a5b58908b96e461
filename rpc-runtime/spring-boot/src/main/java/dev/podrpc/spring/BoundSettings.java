package dev.podrpc.spring;

import dev.podrpc.internal.hosting.Settings;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.unit.DataSize;

/** Presents the records that Boot has bound and checked as {@link Settings}. */
record BoundSettings(String path, Object values) implements Settings {
  @Override
  public <T> Optional<T> get(String name, Class<T> type) {
    Method accessor =
        Stream.of(values.getClass().getRecordComponents())
            .filter(each -> each.getName().equalsIgnoreCase(name.replace("-", "")))
            .map(RecordComponent::getAccessor)
            .findAny()
            .orElseThrow();
    ReflectionUtils.makeAccessible(accessor);
    return Optional.ofNullable(ReflectionUtils.invokeMethod(accessor, values)).map(type::cast);
  }

  @Override
  public <T> Optional<List<T>> list(String name, Class<T> type) {
    return get(name, Object.class).map(all -> ((List<?>) all).stream().map(type::cast).toList());
  }

  @Override
  public Optional<Long> bytes(String name) {
    return get(name, DataSize.class).map(DataSize::toBytes);
  }

  @Override
  public Optional<Settings> group(String name) {
    return get(name, Object.class).map(group -> new BoundSettings(path + "." + name, group));
  }

  @Override
  public List<Settings> groups(String name) {
    return ((Map<?, ?>) required(name, Object.class))
        .entrySet().stream()
            .<Settings>map(
                each -> new BoundSettings(path + "." + name + "." + each.getKey(), each.getValue()))
            .toList();
  }
}
