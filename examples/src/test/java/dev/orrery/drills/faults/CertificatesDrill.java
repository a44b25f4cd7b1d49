package dev.orrery.drills.faults;

import static dev.orrery.drills.ledger.Fleet.patiently;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.Lab;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.ledger.Fleet;
import dev.orrery.drills.ledger.Round;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Certificates that change under running nodes, in the way that the kubelet swaps a Secret. */
class CertificatesDrill {
  private static final String NEW_KEY =
      "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";

  @TempDir Path folder;
  private int swaps;

  @Test
  @Timeout(300)
  void theCertificatesAndThenTheCaRotateUnderLoadAndNothingIsLost() throws Exception {
    issue("old-ca", "first", "second");
    issue("new-ca", "third");
    mount("first", "old-ca");
    for (String file : List.of("tls.crt", "tls.key", "ca.crt")) {
      Files.createSymbolicLink(folder.resolve(file), Path.of("..data", file));
    }
    String setting = "-Dorrery.cluster.tls.%s-file=" + folder + "/%s";
    try (Fleet fleet =
        new Fleet(
            Lab.isolated("certificates", "a", "b"),
            setting.formatted("cert", "tls.crt"),
            setting.formatted("key", "tls.key"),
            setting.formatted("ca", "ca.crt"))) {
      fleet.start("a", "b");
      List<NodeProcess> nodes = fleet.all();
      try (Round round = new Round(fleet, "rotation")) {
        round.load(nodes.get(0), nodes.get(1), 2_000, 100);
        round.load(nodes.get(1), nodes.get(0), 2_000, 100);

        mount("third", "old-ca");
        awaitLogged(nodes, "Keeping the certificate", 1);
        reconnect(fleet, round);

        int reloads = 0;
        for (List<String> step :
            List.of(
                List.of("second", "old-ca"),
                List.of("second", "old-ca", "new-ca"),
                List.of("third", "old-ca", "new-ca"),
                List.of("third", "new-ca"))) {
          mount(step.getFirst(), step.subList(1, step.size()).toArray(String[]::new));
          awaitLogged(nodes, "Reloaded orrery.cluster.tls", ++reloads);
          reconnect(fleet, round);
        }

        // A newcomer has only ever known the new CA, and has only its certificate.
        fleet.start("c");
        round.includeNewNodes();
        round.audit();
        round.assertStayedTogether(nodes);
      }
    }
  }

  /** Open connections outlive their certificates, so only new ones show what is in use. */
  private static void reconnect(Fleet fleet, Round round) {
    assertThat(fleet.lab().network().resetBus("a")).isPositive();
    round.awaitFlow();
  }

  private static void awaitLogged(List<NodeProcess> nodes, String words, long times) {
    Pattern pattern = Pattern.compile(words, Pattern.LITERAL);
    patiently(words)
        .until(
            () ->
                nodes.stream().allMatch(n -> pattern.matcher(n.log()).results().count() >= times));
  }

  private void mount(String identity, String... authorities) throws IOException {
    Path data = Files.createDirectory(folder.resolve(".." + ++swaps));
    Files.copy(folder.resolve(identity + ".crt"), data.resolve("tls.crt"));
    Files.copy(folder.resolve(identity + ".key"), data.resolve("tls.key"));
    StringBuilder bundle = new StringBuilder();
    for (String authority : authorities) {
      bundle.append(Files.readString(folder.resolve(authority + ".crt")));
    }
    Files.writeString(data.resolve("ca.crt"), bundle);
    Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), data.getFileName());
    Files.move(link, folder.resolve("..data"), ATOMIC_MOVE);
  }

  private void issue(String ca, String... identities) throws Exception {
    openssl("req -x509 %s -subj /CN=%2$s -keyout %2$s.key -out %2$s.crt".formatted(NEW_KEY, ca));
    for (String name : identities) {
      openssl(
          ("req -x509 %s -subj /CN=%2$s -keyout %2$s.key -out %2$s.crt -CA %3$s.crt -CAkey %3$s.key"
                  + " -addext basicConstraints=CA:FALSE")
              .formatted(NEW_KEY, name, ca));
    }
  }

  private void openssl(String arguments) throws Exception {
    Process openssl =
        new ProcessBuilder(("openssl " + arguments).split(" ", -1))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    List<String> output = openssl.inputReader().lines().toList();
    assertThat(openssl.waitFor()).as("%s", output).isZero();
  }
}
