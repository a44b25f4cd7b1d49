package dev.orrery.cluster.internal.admin;

import java.util.List;
import java.util.Locale;

/** What the API can be asked. Each is a route under /api, and takes {@code node} besides. */
enum Topic {
  MEMBERS(false),
  SERVICES(false, "after", "limit", "contains"),
  TOP(false, "by", "limit"),
  SERVICE(false, "id", "name"),
  DEAD_LETTERS(false),
  SHARDS(false),
  SUMMARY(false),
  OVERVIEW(false),
  STOP(true, "id", "name"),
  DRAIN(true);

  final boolean changesState;

  @SuppressWarnings("ImmutableEnumChecker") // From List.of.
  private final List<String> parameters;

  Topic(boolean changesState, String... parameters) {
    this.changesState = changesState;
    this.parameters = List.of(parameters);
  }

  String path() {
    return "/api/" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  List<String> parameters() {
    return parameters;
  }
}
