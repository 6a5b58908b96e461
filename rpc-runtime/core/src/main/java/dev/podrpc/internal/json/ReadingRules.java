package dev.podrpc.internal.json;

import java.sql.Timestamp;
import java.time.Instant;
import java.util.BitSet;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.ext.sql.JavaSqlTimestampDeserializer;
import tools.jackson.databind.type.ArrayType;
import tools.jackson.databind.type.CollectionType;
import tools.jackson.databind.type.MapType;

/** Chooses which of Jackson's deserializers are wrapped, and in what. */
final class ReadingRules extends ValueDeserializerModifier {
  private static final long serialVersionUID = 1L;

  @Override
  public ValueDeserializer<?> modifyDeserializer(
      DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> standard) {
    Class<?> type = bean.getBeanClass();
    if (type == String.class) {
      return new ZeroForNull(standard, bean.getType());
    }
    if (TimeUnits.handles(type)) {
      return new ShortScalars(
          new TimeUnits(type == Instant.class ? new BareOffsets(standard) : standard, false));
    }
    if (ShortScalars.handles(type)) {
      return new ShortScalars(ExactNumbers.handles(type) ? new ExactNumbers(standard) : standard);
    }
    if (type == Timestamp.class && standard.getClass() == JavaSqlTimestampDeserializer.class) {
      return new Timestamps.Reader(standard);
    }
    if (type == BitSet.class
        && standard instanceof BeanDeserializerBase
        && config.findMixInClassFor(type) == null) {
      return new BitSets.Reader();
    }
    if (standard instanceof BeanDeserializerBase && !type.isRecord()) {
      return ZeroForUnset.wrap(standard, bean.get());
    }
    return standard;
  }

  @Override
  public ValueDeserializer<?> modifyCollectionDeserializer(
      DeserializationConfig config,
      CollectionType type,
      BeanDescription.Supplier bean,
      ValueDeserializer<?> standard) {
    return new ZeroForNull(standard, type);
  }

  @Override
  public ValueDeserializer<?> modifyMapDeserializer(
      DeserializationConfig config,
      MapType type,
      BeanDescription.Supplier bean,
      ValueDeserializer<?> standard) {
    return new ZeroForNull(standard, type);
  }

  @Override
  public ValueDeserializer<?> modifyArrayDeserializer(
      DeserializationConfig config,
      ArrayType type,
      BeanDescription.Supplier bean,
      ValueDeserializer<?> standard) {
    return new ZeroForNull(standard, type);
  }
}
