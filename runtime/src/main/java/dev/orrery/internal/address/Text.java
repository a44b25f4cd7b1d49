package dev.orrery.internal.address;

/** A Java string can hold half a surrogate pair, for which UTF-8 would quietly write '?'. */
public final class Text {
  private Text() {}

  /** Whether UTF-8 can carry all of it. */
  public static boolean isWhole(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        return false;
      }
    }
    return true;
  }

  /** For text that identifies something, where two that differ must never become one. */
  public static String requireWhole(String what, String text) {
    if (!isWhole(text)) {
      throw new IllegalArgumentException(
          what + " cannot hold half a surrogate pair; cut text between code points");
    }
    return text;
  }

  /** For text that people read: each half that stands alone is spelt as its escape. */
  static String escaped(String text) {
    if (isWhole(text)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .forEach(
            point ->
                shown.append(
                    Character.getType(point) == Character.SURROGATE
                        ? "\\u" + Integer.toHexString(point)
                        : Character.toString(point)));
    return shown.toString();
  }
}
