package dev.podrpc.processor.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;

/**
 * Reads the one fact that a suspend function's Java signature lacks: whether its result can be
 * null. Kotlin keeps that in {@code @Metadata}, as a Protocol Buffers message. Its own library for
 * reading those would put Kotlin on every user's processor path.
 */
final class KotlinMetadata {
  // Field numbers of the messages Class, Function and Type.
  private static final int CLASS_FUNCTION = 9;
  private static final int FUNCTION_NAME = 2;
  private static final int FUNCTION_RESULT = 3;
  private static final int FUNCTION_PARAMETER = 6;
  private static final int TYPE_NULLABLE = 3;
  private static final int TYPE_CLASS = 6;

  /** A field is a number, or else a run of bytes. */
  private record Field(int number, long value, ByteBuffer bytes) {
    Stream<Field> get(int wanted) {
      return fieldsIn(bytes.duplicate()).stream().filter(field -> field.number == wanted);
    }
  }

  private KotlinMetadata() {}

  /** True also where that is not known, so that a null never becomes another value. */
  static boolean mayReturnNull(Member function) {
    AnnotationMirror metadata = Mirrors.find(function.owner(), "kotlin.Metadata");
    String data =
        Mirrors.values(metadata, "d1").map(Object::toString).collect(Collectors.joining());
    List<Object> names = Mirrors.values(metadata, "d2").toList();
    if (!data.startsWith("\0")) { // That marks the form with one byte in each character.
      return true;
    }
    ByteBuffer bytes = ByteBuffer.wrap(data.substring(1).getBytes(ISO_8859_1));
    ByteBuffer unused = take(bytes, varint(bytes)); // A table of the names' kinds comes first.
    long name = names.indexOf(function.element().getSimpleName().toString());
    List<Field> results =
        new Field(0, 0, bytes)
            .get(CLASS_FUNCTION)
            .filter(each -> each.get(FUNCTION_NAME).anyMatch(index -> index.value == name))
            .filter(each -> each.get(FUNCTION_PARAMETER).count() == function.parameters().size())
            .flatMap(each -> each.get(FUNCTION_RESULT))
            .toList();
    return results.isEmpty()
        || results.stream()
            .anyMatch(
                type ->
                    type.get(TYPE_NULLABLE).anyMatch(flag -> flag.value != 0)
                        || type.get(TYPE_CLASS).findAny().isEmpty());
  }

  private static List<Field> fieldsIn(ByteBuffer message) {
    List<Field> fields = new ArrayList<>();
    while (message.hasRemaining()) {
      long tag = varint(message);
      int kind = (int) (tag & 7);
      long value =
          kind == 0 || kind == 2 ? varint(message) : kind == 1 ? Long.BYTES : Integer.BYTES;
      fields.add(new Field((int) (tag >>> 3), value, take(message, kind == 0 ? 0 : value)));
    }
    return fields;
  }

  private static ByteBuffer take(ByteBuffer from, long length) {
    ByteBuffer part = from.slice(from.position(), (int) length);
    from.position(from.position() + part.limit());
    return part;
  }

  private static long varint(ByteBuffer from) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = from.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
