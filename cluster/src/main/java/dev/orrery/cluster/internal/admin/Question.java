package dev.orrery.cluster.internal.admin;

import java.util.Map;
import java.util.Optional;

/** A request to the API, in the form in which it also goes to another member. */
record Question(Topic topic, Map<String, String> parameters) {
  static Question of(Topic topic) {
    return new Question(topic, Map.of());
  }

  boolean namesAService() {
    return (topic == Topic.SERVICE || topic == Topic.STOP) && parameters.containsKey("name");
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(parameters.get(name));
  }

  long number(String name, long min, long max, long otherwise) {
    String text = parameters.get(name);
    if (text == null) {
      return otherwise;
    }
    long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (number < min || number > max) {
      String range = max == Long.MAX_VALUE ? min + " up" : min + " to " + max;
      throw new Refusal(400, name + " must be a whole number from " + range + ", not " + text);
    }
    return number;
  }
}
