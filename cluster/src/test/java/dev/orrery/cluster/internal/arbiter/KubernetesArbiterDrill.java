package dev.orrery.cluster.internal.arbiter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract on a real API server, with a real token and the Role that deploy/ ships. */
class KubernetesArbiterDrill extends ArbiterContract {
  private static final Path RBAC = Path.of("../deploy/kubernetes/deployment/rbac.yaml");
  private static final Entry FIRST = new Entry(1, "first");
  private static final Entry SECOND = new Entry(2, "second");

  private static final int MOST_TESTS = 30;

  private static int tests;
  private static Kubernetes kubernetes;
  private static String token;

  @TempDir Path account;

  KubernetesArbiterDrill() {
    super("test-" + tests++);
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    kubernetes = new Kubernetes(folder);
    List<String> leases =
        IntStream.range(0, MOST_TESTS).mapToObj("test-%1$d, test-%1$d-other"::formatted).toList();
    String rbac =
        Files.readString(RBAC).replace("resourceNames: [orrery]", "resourceNames: " + leases);
    kubernetes.kubectl(rbac, "apply", "-f", "-");
    token = kubernetes.kubectl("", "create", "token", "orrery");
  }

  @AfterAll
  static void stop() {
    if (kubernetes != null) {
      kubernetes.close();
    }
  }

  @BeforeEach
  void mountTheAccount() throws Exception {
    Files.writeString(account.resolve("namespace"), "default");
    Files.writeString(account.resolve("token"), token);
    Files.copy(kubernetes.certificate(), account.resolve("ca.crt"));
  }

  @Override
  Arbiter connect(String cluster) {
    return at(kubernetes.port, cluster);
  }

  @Test
  void theRoleAllowsNoOtherLeaseAndTheErrorSaysWhatIsNeeded() {
    assertThatThrownBy(() -> read(closeLater(connect("another"))))
        .isInstanceOf(ArbiterException.class)
        .hasMessageContainingAll(
            "default/another", "forbidden", "a Role with get, create and update");
  }

  @Test
  void theTokenIsReadAfreshForEachCall() throws Exception {
    Arbiter arbiter = open();
    write(arbiter, FIRST);

    Files.writeString(account.resolve("token"), "expired");
    assertThatThrownBy(() -> get(arbiter.read())).hasMessageContaining("token was refused");

    Files.writeString(
        account.resolve("token"), kubernetes.kubectl("", "create", "token", "orrery"));
    assertThat(read(arbiter)).isEqualTo(FIRST);
  }

  @Test
  void theLeaseIsAsTheManualGivesItAndKeepsWhatOthersPutOnIt() throws Exception {
    write(open(), FIRST);
    kubernetes.kubectl("", "annotate", "lease", cluster, "team=shop");

    write(open(), SECOND);

    assertThat(
            kubernetes.kubectl("", "get", "lease", cluster, "-ojsonpath={.metadata.annotations}"))
        .isEqualTo(
            "{\"orrery.dev/charter\":\"second\",\"orrery.dev/version\":\"2\",\"team\":\"shop\"}");
  }

  @Test
  void aLeaseOfAnotherProgramIsLeftAlone() throws Exception {
    kubernetes.kubectl(
        """
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        metadata: {name: %s}
        spec: {holderIdentity: someone}"""
            .formatted(cluster),
        "create",
        "-f",
        "-");

    assertThatThrownBy(() -> write(open(), FIRST)).hasMessageContaining("is not Orrery's");
  }

  @Test
  void aRivalBetweenTheReadAndTheWriteIsAConflictAlsoForANewLease() throws Exception {
    Arbiter rival = open();
    read(rival);
    try (Meddler meddler = new Meddler(kubernetes)) {
      Arbiter arbiter = closeLater(at(meddler.port, cluster));

      for (Entry rivals : new Entry[] {FIRST, SECOND}) {
        meddler.tricks.add(new Meddler.Before(() -> write(rival, rivals)));
        assertThat(write(arbiter, new Entry(rivals.version(), "late"))).isEqualTo(rivals);
      }
      assertThat(meddler.statuses).containsExactly(409, 409);
    }
  }

  @Test
  void aConflictWithAnUnrelatedEditIsNoLoss() throws Exception {
    write(open(), FIRST);
    try (Meddler meddler = new Meddler(kubernetes)) {
      meddler.tricks.add(
          new Meddler.Before(() -> kubernetes.kubectl("", "label", "lease", cluster, "a=b")));

      assertThat(write(closeLater(at(meddler.port, cluster)), SECOND)).isEqualTo(SECOND);
      assertThat(meddler.statuses).contains(409, 200);
    }
  }

  @Test
  void afterA429NothingIsSentForAsLongAsTheServerSays() {
    try (Meddler meddler = new Meddler(kubernetes)) {
      Arbiter arbiter = closeLater(at(meddler.port, cluster));
      read(arbiter);
      meddler.requestNanos.clear();
      meddler.tricks.add(new Meddler.Throttle(1));

      assertThat(write(arbiter, FIRST)).isEqualTo(FIRST);
      assertThat(Duration.ofNanos(meddler.requestNanos.get(2) - meddler.requestNanos.get(1)))
          .isGreaterThanOrEqualTo(Duration.ofSeconds(1));

      meddler.tricks.add(new Meddler.Throttle(60));
      assertThatThrownBy(() -> get(arbiter.compareAndSet(SECOND))).hasMessageContaining("429");
      int requests = meddler.requestNanos.size();
      assertThatThrownBy(() -> get(arbiter.read())).hasMessageContaining("429");
      assertThat(meddler.requestNanos).hasSize(requests);
    }
  }

  @Test
  void aLostReplyFailsTheWriteAndTheNextReadTellsWhetherItWasStored() {
    try (Meddler meddler = new Meddler(kubernetes)) {
      Arbiter arbiter = closeLater(at(meddler.port, cluster));
      read(arbiter);

      meddler.tricks.add(new Meddler.LoseReply());
      assertThatThrownBy(() -> get(arbiter.compareAndSet(FIRST))).hasMessageContaining("no answer");
      assertThat(read(arbiter)).isEqualTo(FIRST);

      meddler.tricks.add(new Meddler.Swallow());
      assertThatThrownBy(() -> get(arbiter.compareAndSet(SECOND)))
          .hasMessageContaining("no answer");
      assertThat(read(arbiter)).isEqualTo(FIRST);
    }
  }

  private Arbiter at(int port, String cluster) {
    Map<String, String> pod =
        Map.of("KUBERNETES_SERVICE_HOST", "127.0.0.1", "KUBERNETES_SERVICE_PORT", "" + port);
    return new StoredArbiter(new LeaseStore(ApiServer.of(pod, account), cluster));
  }
}
