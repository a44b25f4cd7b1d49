package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.Member;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.internal.network.Capability;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Puts questions to the members, this node among them. Its methods block. For any thread. */
final class Members {
  private static final Duration TIMEOUT = Duration.ofSeconds(4);

  /** How long a survey waits for a member whose last answer never came. */
  private static final Duration TIMEOUT_IF_SILENT = Duration.ofMillis(250);

  private final Set<String> silent = ConcurrentHashMap.newKeySet();
  private final ClusterNode cluster;
  private final Function<Question, Answer> here;

  Members(ClusterNode cluster, Function<Question, Answer> here) {
    this.cluster = cluster;
    this.here = here;
  }

  String self() {
    return cluster.node().name();
  }

  List<String> names() {
    return cluster.members().stream().map(Member::name).distinct().toList();
  }

  /** Whether it is known to run 0.1.0. */
  boolean isOlder(String member) {
    return !member.equals(self()) && cluster.inquiries().lacks(member, Capability.CONSOLE);
  }

  Answer ask(String member, Question question) {
    return member.equals(self()) ? here.apply(question) : await(member, send(member, question));
  }

  Survey survey(List<String> members, Question question) {
    return survey(members, member -> question);
  }

  /** Asks them all at once. One that is frozen holds up the first survey, and not each after it. */
  Survey survey(List<String> members, Function<String, Question> questions) {
    silent.retainAll(names());
    Map<String, CompletableFuture<byte[]>> asked = new LinkedHashMap<>();
    for (String member : members) {
      if (!member.equals(self())) {
        CompletableFuture<byte[]> answer = send(member, questions.apply(member));
        asked.put(
            member,
            silent.contains(member)
                ? answer.copy().orTimeout(TIMEOUT_IF_SILENT.toMillis(), TimeUnit.MILLISECONDS)
                : answer);
      }
    }
    Map<String, Answer> answers = new LinkedHashMap<>();
    for (String member : members) {
      CompletableFuture<byte[]> answer = asked.get(member);
      answers.put(
          member, answer == null ? here.apply(questions.apply(member)) : await(member, answer));
    }
    return new Survey(answers);
  }

  private CompletableFuture<byte[]> send(String member, Question question) {
    if (question.topic().isNew() && isOlder(member)) {
      String why = "Node " + member + " runs Orrery 0.1.0, which cannot answer this";
      return CompletableFuture.completedFuture(Answer.error(501, why).toBytes());
    }
    return cluster
        .inquiries()
        .ask(member, Json.encodeToBuffer(question).getBytes(), TIMEOUT)
        .whenComplete(
            (bytes, failure) -> {
              if (failure == null) {
                silent.remove(member);
              } else if (failure.getCause() instanceof TimeoutException) {
                silent.add(member);
              }
            });
  }

  private static Answer await(String member, CompletableFuture<byte[]> answer) {
    try {
      return Json.decodeValue(Buffer.buffer(answer.join()), Answer.class);
    } catch (CompletionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      return cause instanceof TimeoutException
          ? Answer.error(504, "Node " + member + " did not answer in " + TIMEOUT.toSeconds() + " s")
          : Answer.error(502, "Node " + member + " cannot be asked: " + cause.getMessage());
    }
  }
}
