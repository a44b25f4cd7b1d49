package dev.orrery.cluster.internal.link;

/** Who, beside the runtime, speaks over a link. Subsystem 0 carries the runtime's parcels. */
public enum Subsystem {
  DIRECTORY(1),
  PLACEMENT(2),
  ROSTER(3),
  INQUIRY(4);

  static final int PARCELS = 0;

  final int code;

  Subsystem(int code) {
    this.code = code;
  }
}
