package dev.orrery.contract;

import dev.orrery.DeadLetter;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** Lends each test two members of a real cluster, and stops what the test started on them. */
@ExtendWith(SharedCluster.class)
abstract class OnTwoNodes {
  /** The node that the test sends from. */
  Node here;

  Node there;

  private final Queue<DeadLetter> deadLetters = new ConcurrentLinkedQueue<>();
  private final List<Registration> cleanUps = new ArrayList<>();

  @BeforeEach
  void borrowNodes(TestCluster cluster) {
    here = cluster.node(0);
    there = cluster.node(1);
    cleanUps.add(here.onDeadLetter(deadLetters::add));
    cleanUps.add(there.onDeadLetter(deadLetters::add));
  }

  @AfterEach
  void cleanUp() {
    cleanUps.reversed().forEach(Registration::close);
  }

  Subject start(Subject subject, Node home, UnaryOperator<Spec<Job>> refine) {
    subject.start(home, here, refine);
    cleanUps.add(() -> Waiting.resultOf(home.stop(subject.own)));
    return subject;
  }

  Subject startOn(Node home) {
    return start(new Subject(), home, spec -> spec);
  }

  /** The dead letters of both nodes since this test began, for one reason. */
  List<DeadLetter> dead(Reason reason) {
    return deadLetters.stream().filter(letter -> letter.reason() == reason).toList();
  }

  List<DeadLetter> dead(Subject subject, Reason reason) {
    String recipient = subject.handle.toString();
    return dead(reason).stream().filter(letter -> letter.recipient().equals(recipient)).toList();
  }

  /** The numbers of the notes that were sent to the subject and died for this reason. */
  List<Integer> deadNotes(Subject subject, Reason reason) {
    return dead(subject, reason).stream()
        .flatMap(letter -> letter.message().stream())
        .filter(Job.Note.class::isInstance)
        .map(note -> ((Job.Note) note).number())
        .toList();
  }
}
