package dev.orrery.cluster.internal.admin;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What each of several members answered to one question, by name. */
record Survey(Map<String, Answer> answers) {
  /** The good answers. */
  <T> Map<String, T> read(Class<T> type) {
    Map<String, T> read = new LinkedHashMap<>();
    answers.forEach(
        (member, answer) -> {
          if (answer.status() == 200) {
            read.put(member, answer.read(type));
          }
        });
    return read;
  }

  /** Why each of the others is missing, in a sentence that names it. */
  List<String> unanswered() {
    return answers.entrySet().stream()
        .filter(entry -> entry.getValue().status() != 200)
        .map(entry -> entry.getValue().reasonOf(entry.getKey()))
        .toList();
  }
}
