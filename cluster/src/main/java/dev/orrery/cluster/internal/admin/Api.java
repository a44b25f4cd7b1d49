package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.Member;
import dev.orrery.cluster.internal.node.ClusterNode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a question, here or by asking the member that it is about. Its methods block. */
final class Api {
  private static final Logger LOG = LoggerFactory.getLogger(Api.class);
  private static final Duration MEMBER_TIMEOUT = Duration.ofSeconds(4);

  /** Some questions walk through every service, so a flood of them must not take the cores. */
  private static final int MAX_AT_ONCE = 16;

  private final Semaphore slots = new Semaphore(MAX_AT_ONCE);
  private final ClusterNode cluster;
  private final ServiceReports services;
  private final NodeReports node;

  Api(ClusterNode cluster, Census.Latest census) {
    this.cluster = cluster;
    this.services = new ServiceReports(cluster.node());
    this.node = new NodeReports(cluster, census, services);
  }

  /** Without a member, the question is about this node, or the one that has the named service. */
  Answer answer(Question question, Optional<String> member) {
    if (member.isPresent()) {
      return names().contains(member.get())
          ? ask(member.get(), question).join()
          : Answer.error(404, "No member is named " + member.get() + "; there are " + names());
    }
    Answer answer = here(question);
    if (answer.status() == 404 && question.text("name").isPresent()) {
      return search(question).orElse(answer);
    }
    return answer;
  }

  /** Answers another member. */
  byte[] respond(byte[] bytes) {
    Answer answer;
    try {
      answer = here(Json.decodeValue(Buffer.buffer(bytes), Question.class));
    } catch (RuntimeException e) {
      answer = Answer.error(501, "Node " + cluster.node().name() + " does not know that question");
    }
    return Json.encodeToBuffer(answer).getBytes();
  }

  /** A member that did not answer may have the service, so its failure beats "not found". */
  private Optional<Answer> search(Question question) {
    Optional<Answer> failure = Optional.empty();
    for (String name : names()) {
      if (!name.equals(cluster.node().name())) {
        Answer answer = ask(name, question).join();
        if (answer.status() == 200) {
          return Optional.of(answer);
        } else if (answer.status() != 404) {
          failure = Optional.of(answer);
        }
      }
    }
    return failure;
  }

  private Answer here(Question question) {
    if (!slots.tryAcquire()) {
      return Answer.error(429, "The node is answering " + MAX_AT_ONCE + " requests already");
    }
    try {
      return Answer.of(report(question));
    } catch (Refusal refusal) {
      return Answer.of(refusal);
    } catch (RuntimeException e) {
      LOG.error("Node {} could not answer {}", cluster.node().name(), question.topic().path(), e);
      return Answer.error(500, e.toString());
    } finally {
      slots.release();
    }
  }

  private Object report(Question question) {
    return switch (question.topic()) {
      case MEMBERS -> node.members();
      case SERVICES -> services.page(question);
      case TOP -> services.top(question);
      case SERVICE -> services.detail(question);
      case DEAD_LETTERS -> node.deadLetters();
      case SHARDS -> node.shards();
      case SUMMARY -> node.summary();
      case OVERVIEW -> overview();
      case STOP -> services.stop(question);
      case DRAIN -> node.drain();
    };
  }

  private Object overview() {
    Question summary = new Question(Topic.SUMMARY, Map.of());
    List<CompletableFuture<JsonObject>> summaries =
        node.members().stream()
            .map(
                member ->
                    (member.self()
                            ? CompletableFuture.completedFuture(Answer.of(node.summary()))
                            : ask(member.name(), summary))
                        .thenApplyAsync(
                            answer ->
                                JsonObject.mapFrom(member).mergeIn(new JsonObject(answer.json())),
                            Thread::startVirtualThread))
            .toList();
    return new JsonObject()
        .put("cluster", cluster.settings().link().clusterName())
        .put("nodes", summaries.stream().map(CompletableFuture::join).toList())
        .put("placement", node.shards());
  }

  private CompletableFuture<Answer> ask(String member, Question question) {
    if (member.equals(cluster.node().name())) {
      return CompletableFuture.completedFuture(here(question));
    }
    return cluster
        .inquiries()
        .ask(member, Json.encodeToBuffer(question).getBytes(), MEMBER_TIMEOUT)
        .thenApplyAsync(
            bytes -> Json.decodeValue(Buffer.buffer(bytes), Answer.class),
            Thread::startVirtualThread)
        .exceptionally(failure -> unanswered(member, failure));
  }

  private static Answer unanswered(String member, Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return cause instanceof TimeoutException
        ? Answer.error(
            504, "Node " + member + " did not answer in " + MEMBER_TIMEOUT.toSeconds() + " s")
        : Answer.error(502, "Node " + member + " cannot be asked: " + cause.getMessage());
  }

  private List<String> names() {
    return cluster.members().stream().map(Member::name).toList();
  }
}
