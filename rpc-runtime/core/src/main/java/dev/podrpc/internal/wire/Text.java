package dev.podrpc.internal.wire;

/** Makes other people's text safe for a log line or an error message. */
public final class Text {
  private static final int MAX_MESSAGE = 2000;
  private static final int MAX_NAME = 300;

  private Text() {}

  /** A message cut to a readable length. */
  public static String shorten(String text) {
    return cut(text, MAX_MESSAGE);
  }

  /** A name or an id on one short line. */
  public static String oneLine(String text) {
    char[] line = cut(text, MAX_NAME).toCharArray();
    for (int i = 0; i < line.length; i++) {
      if (Character.isISOControl(line[i]) || line[i] == '\u2028' || line[i] == '\u2029') {
        line[i] = '?';
      }
    }
    return new String(line);
  }

  /** As {@link #oneLine}, in quotes. */
  public static String quote(String text) {
    return '"' + oneLine(text) + '"';
  }

  private static String cut(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }
}
