package dev.podrpc.internal.json;

import java.sql.Timestamp;
import java.util.BitSet;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.jdk.JavaUtilDateSerializer;

/** Chooses which of Jackson's serializers are replaced. A user's own serializer never is. */
final class WritingRules extends ValueSerializerModifier {
  private static final long serialVersionUID = 1L;

  @Override
  public ValueSerializer<?> modifySerializer(
      SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> standard) {
    Class<?> type = bean.getBeanClass();
    if (type == Timestamp.class && standard.getClass() == JavaUtilDateSerializer.class) {
      return new Timestamps.Writer((JavaUtilDateSerializer) standard);
    }
    if (type == BitSet.class
        && standard instanceof BeanSerializerBase
        && config.findMixInClassFor(type) == null) {
      return new BitSets.Writer();
    }
    return standard;
  }
}
