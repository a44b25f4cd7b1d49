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
  DRAIN(true),
  // Release 0.1.0 knows none from here on.
  HEALTH(false),
  SEARCH(false, "text", "limit"),
  HISTORY(false, "kinds", "limit"),
  TYPES(false, "minutes", "type"),
  ENTITY(false, "type", "id"),
  DEAD_LETTER_GROUPS(false, "reason"),
  JOURNAL(false),
  EVENTS(false, "type", "id", "from", "limit", "journal"),
  PROJECTION(true, "name", "action", "journal"),
  PARKED(true, "id", "action", "journal");

  final boolean changesState;

  @SuppressWarnings("ImmutableEnumChecker") // From List.of.
  private final List<String> parameters;

  Topic(boolean changesState, String... parameters) {
    this.changesState = changesState;
    this.parameters = List.of(parameters);
  }

  boolean isNew() {
    return compareTo(DRAIN) > 0;
  }

  String path() {
    return "/api/" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  List<String> parameters() {
    return parameters;
  }
}
