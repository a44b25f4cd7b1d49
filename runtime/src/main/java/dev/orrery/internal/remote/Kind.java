package dev.orrery.internal.remote;

/** A parcel's first byte. A number follows it, and then what docs/wire-format.md lists. */
final class Kind {
  /** A plain tell, after the recipient's id. */
  static final byte MESSAGE = 1;

  /** A message behind a {@link LetterHead}, after the recipient's id. */
  static final byte LETTER = 2;

  // After a call's id on the receiving node.
  static final byte ANSWER = 3;
  static final byte ADMITTED = 4;
  static final byte FAILURE = 5;
  static final byte PASSED_ON = 9;

  // After a watch's id on the watcher's node.
  static final byte WATCH = 6;
  static final byte UNWATCH = 7;
  static final byte TERMINATED = 8;

  // After a subscription's id on the subscriber's node.
  static final byte STREAM_SUBSCRIBE = 10;
  static final byte STREAM_CREDIT = 11;
  static final byte STREAM_CANCEL = 12;
  static final byte STREAM_ITEM = 13;
  static final byte STREAM_END = 14;

  private Kind() {}
}
