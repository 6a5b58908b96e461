package dev.podrpc.internal.json;

import java.util.BitSet;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.type.WritableTypeId;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.deser.std.StdDeserializer;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.std.StdSerializer;

/**
 * Sends a {@code BitSet} as {@code {"empty":false,"bits":"BQ=="}}. Jackson alone writes only the
 * first field, which stays so that an empty set has the same form in every version. The bits are
 * bytes rather than indexes, since one large index would make the reader allocate 256 MB.
 */
final class BitSets {
  private static final String EMPTY = "empty";
  private static final String BITS = "bits";

  private BitSets() {}

  static final class Writer extends StdSerializer<BitSet> {
    Writer() {
      super(BitSet.class);
    }

    @Override
    public void serialize(BitSet value, JsonGenerator json, SerializationContext context) {
      json.writeStartObject(value);
      writeFields(value, json);
      json.writeEndObject();
    }

    @Override
    public void serializeWithType(
        BitSet value, JsonGenerator json, SerializationContext context, TypeSerializer ids) {
      WritableTypeId id =
          ids.writeTypePrefix(json, context, ids.typeId(value, JsonToken.START_OBJECT));
      writeFields(value, json);
      ids.writeTypeSuffix(json, context, id);
    }

    private static void writeFields(BitSet value, JsonGenerator json) {
      json.writeBooleanProperty(EMPTY, value.isEmpty());
      if (!value.isEmpty()) {
        json.writeBinaryProperty(BITS, value.toByteArray());
      }
    }

    @Override
    public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) {
      JsonObjectFormatVisitor object = visitor.expectObjectFormat(type);
      if (object != null) {
        SerializationContext context = visitor.getContext();
        JavaType flag = context.constructType(boolean.class);
        JavaType bytes = context.constructType(byte[].class);
        object.optionalProperty(EMPTY, context.findValueSerializer(flag), flag);
        object.optionalProperty(BITS, context.findValueSerializer(bytes), bytes);
      }
    }
  }

  static final class Reader extends StdDeserializer<BitSet> {
    Reader() {
      super(BitSet.class);
    }

    @Override
    public BitSet deserialize(JsonParser parser, DeserializationContext context) {
      if (parser.isExpectedStartObjectToken()) {
        parser.nextToken();
      } else if (!parser.hasToken(JsonToken.PROPERTY_NAME)
          && !parser.hasToken(JsonToken.END_OBJECT)) {
        return (BitSet) context.handleUnexpectedToken(getValueType(context), parser);
      }
      BitSet bits = new BitSet();
      boolean hasBits = false;
      for (; parser.hasToken(JsonToken.PROPERTY_NAME); parser.nextToken()) {
        String name = parser.currentName();
        JsonToken value = parser.nextToken();
        if (name.equals(BITS) && value != JsonToken.VALUE_NULL) {
          bits = BitSet.valueOf(parser.getBinaryValue());
        } else {
          hasBits |= name.equals(EMPTY) && value == JsonToken.VALUE_FALSE;
          parser.skipChildren();
        }
      }
      if (hasBits && bits.isEmpty()) {
        return context.reportInputMismatch(
            this, "the BitSet is not empty, but its bits were not sent; upgrade the sender");
      }
      return bits;
    }

    @Override
    public Object deserializeWithType(
        JsonParser parser, DeserializationContext context, TypeDeserializer ids) {
      return ids.deserializeTypedFromObject(parser, context);
    }
  }
}
