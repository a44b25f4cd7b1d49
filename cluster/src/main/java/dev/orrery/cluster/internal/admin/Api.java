package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.sampling.Sampler;
import dev.orrery.internal.limit.LogLimit;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a question: here, by asking the member that it is about, or by asking them all. */
final class Api {
  private static final Logger LOG = LoggerFactory.getLogger(Api.class);

  /** Some questions walk through every service, so a flood of them must not take the cores. */
  private final RequestThreads forClients = new RequestThreads("orrery-admin", 16, 16);

  /** Its own, so that two nodes that ask each other cannot both run out of threads. */
  private final RequestThreads forMembers = new RequestThreads("orrery-inquiry", 4, 64);

  private final LogLimit logLimit;
  private final Members members;
  private final ServiceReports services;
  private final DeadLetterReports deadLetters;
  private final PlacementReports placement;
  private final NodeReports node;
  private final TypeReports types;
  private final History history;
  private final Search search;
  private final Diagnosis diagnosis;
  private final JournalReports journals;

  Api(ClusterNode cluster, Sampler sampler) {
    this.logLimit = cluster.node().logLimit();
    this.members = new Members(cluster, this::here);
    this.services = new ServiceReports(cluster.node(), cluster.events());
    this.deadLetters = new DeadLetterReports(cluster.node());
    this.placement = new PlacementReports(cluster, members);
    this.journals = new JournalReports(cluster.node(), cluster.events());
    this.node = new NodeReports(cluster, sampler, services, deadLetters, placement, journals);
    this.types = new TypeReports(sampler);
    this.history = new History(cluster.events(), members.self());
    this.search = new Search(cluster.node(), services, placement, members);
    this.diagnosis = new Diagnosis(cluster, node, placement, members);
  }

  /**
   * Without a member, the question is about this node, the one that has the named service, or all.
   *
   * @throws Refusal if too many are being answered
   */
  CompletableFuture<Answer> answer(Question question, Optional<String> member) {
    return forClients.run(() -> guarded(question, () -> route(question, member)));
  }

  /** Answers another member. It does not block. */
  CompletableFuture<byte[]> respond(byte[] bytes) {
    try {
      return forMembers.run(() -> read(bytes).toBytes());
    } catch (Refusal refusal) {
      return CompletableFuture.completedFuture(Answer.of(refusal).toBytes());
    } catch (OutOfMemoryError noThread) {
      // That must not end the link.
      return CompletableFuture.failedFuture(noThread);
    }
  }

  private Answer read(byte[] question) {
    try {
      return here(Json.decodeValue(Buffer.buffer(question), Question.class));
    } catch (RuntimeException e) {
      return Answer.error(501, "Node " + members.self() + " does not know that question");
    }
  }

  private Answer route(Question question, Optional<String> member) {
    List<String> all = members.names();
    if (member.isPresent() && !all.contains(member.get())) {
      throw new Refusal(404, "No member is named " + member.get() + "; there are " + all);
    }
    List<String> asked = member.map(List::of).orElse(all);
    return switch (question.topic()) {
      case SEARCH -> Answer.of(search.across(asked, question));
      case HISTORY -> Answer.of(History.merge(members.survey(asked, question), question));
      case TYPES -> Answer.of(TypeTotals.merge(members.survey(asked, question), question));
      case DEAD_LETTER_GROUPS ->
          Answer.of(
              DeadLetterGroups.of(
                  members.survey(asked, Question.of(Topic.DEAD_LETTERS)), question));
      default -> member.map(name -> members.ask(name, question)).orElseGet(() -> find(question));
    };
  }

  /** A member that did not answer may have the service, so its failure beats "not found". */
  private Answer find(Question question) {
    Answer answer = here(question);
    if (answer.status() != 404 || !question.namesAService()) {
      return answer;
    }
    for (String name : members.names()) {
      if (!name.equals(members.self())) {
        Answer theirs = members.ask(name, question);
        if (theirs.status() == 200) {
          return theirs;
        } else if (theirs.status() != 404) {
          answer = theirs;
        }
      }
    }
    return answer;
  }

  private Answer here(Question question) {
    return guarded(question, () -> Answer.of(report(question)));
  }

  /** For a topic that is about all members, this node's part. */
  private Object report(Question question) {
    return switch (question.topic()) {
      case MEMBERS -> node.members();
      case SERVICES -> services.page(question);
      case TOP -> services.top(question);
      case SERVICE -> services.detail(question);
      case DEAD_LETTERS, DEAD_LETTER_GROUPS -> deadLetters.report();
      case SHARDS -> placement.shards();
      case SUMMARY -> node.summary();
      case OVERVIEW -> diagnosis.overview();
      case STOP -> services.stop(question);
      case DRAIN -> node.drain();
      case HEALTH -> diagnosis.health();
      case SEARCH -> search.here(question);
      case HISTORY -> history.here(question);
      case TYPES -> types.here(question);
      case JOURNAL -> journals.journals();
      case EVENTS -> journals.events(question);
      case PROJECTION -> journals.steer(question);
      case PARKED -> journals.unpark(question);
      case ENTITY -> placement.locate(question);
    };
  }

  private Answer guarded(Question question, Supplier<Answer> answer) {
    try {
      return answer.get();
    } catch (Refusal refusal) {
      return Answer.of(refusal);
    } catch (RuntimeException e) {
      logLimit.error(
          LOG, "Node {} could not answer {}", members.self(), question.topic().path(), e);
      return Answer.error(500, e.toString());
    }
  }
}
