package dev.podrpc.internal.json;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Reads the annotations that a compiler keeps in a class file and reflection does not show.
 * Kotlin's {@code NotNull} is one. Java 17 has no public API for class files, and {@link
 * KotlinClasses} says why no Kotlin library is used.
 */
final class ClassFile {
  private final DataInputStream in;
  private final Map<Integer, String> texts = new HashMap<>();

  private ClassFile(InputStream bytes) {
    in = new DataInputStream(new BufferedInputStream(bytes));
  }

  /** The names of the fields that have an annotation with this descriptor. */
  static Set<String> fieldsMarked(Class<?> type, String annotation) {
    try (InputStream bytes =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return bytes == null ? Set.of() : new ClassFile(bytes).readFields(annotation);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the class file of " + type.getName(), e);
    }
  }

  /** The layout is in chapter 4 of the Java Virtual Machine Specification. */
  private Set<String> readFields(String annotation) throws IOException {
    in.skipNBytes(8);
    readConstants();
    in.skipNBytes(6);
    in.skipNBytes(2L * in.readUnsignedShort());
    Set<String> marked = new HashSet<>();
    for (int fields = in.readUnsignedShort(); fields > 0; fields--) {
      in.skipNBytes(2);
      String field = readText();
      in.skipNBytes(2);
      for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
        boolean annotations = readText().equals("RuntimeInvisibleAnnotations");
        int length = in.readInt();
        if (!annotations) {
          in.skipNBytes(length);
          continue;
        }
        for (int count = in.readUnsignedShort(); count > 0; count--) {
          if (readAnnotation().equals(annotation)) {
            marked.add(field);
          }
        }
      }
    }
    return marked;
  }

  private void readConstants() throws IOException {
    for (int index = 1, count = in.readUnsignedShort(); index < count; index++) {
      switch (in.readUnsignedByte()) {
        case 1 -> texts.put(index, in.readUTF());
        case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        case 5, 6 -> { // A long or a double takes two places.
          in.skipNBytes(8);
          index++;
        }
        default -> in.skipNBytes(4);
      }
    }
  }

  private String readAnnotation() throws IOException {
    String type = readText();
    for (int members = in.readUnsignedShort(); members > 0; members--) {
      in.skipNBytes(2);
      skipValue();
    }
    return type;
  }

  private void skipValue() throws IOException {
    switch (in.readUnsignedByte()) {
      case '@' -> readAnnotation();
      case 'e' -> in.skipNBytes(4);
      case '[' -> {
        for (int values = in.readUnsignedShort(); values > 0; values--) {
          skipValue();
        }
      }
      default -> in.skipNBytes(2);
    }
  }

  private String readText() throws IOException {
    return texts.getOrDefault(in.readUnsignedShort(), "");
  }
}
